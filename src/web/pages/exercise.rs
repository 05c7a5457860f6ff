//! Answering. A half-built answer lives in the page's address, so that a reload keeps it.

use actix_web::{
    HttpRequest, HttpResponse,
    http::StatusCode,
    web::{Bytes, Path},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    accounts::sessions::{self, Token},
    course::{Kind, store::Revision},
    engine::Program,
    grading::{
        Response,
        attempts::{self, Submission},
        kinds::{Question, split_at_slots},
    },
    i18n::Lang,
    web::{
        error::{Error, Result},
        markup, views,
        visitor::{Visit, Visitor, parse, redirect},
    },
};

/// Stands in the highlighted code where a slot goes.
const SLOT: &str = "loopquizSlot";
/// Browsers and proxies cut longer addresses short.
const LONGEST_ADDRESS: usize = 7_000;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub line: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    pub ending: Option<u8>,
    pub choice: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub time: String,
}

/// The rest of the form: the button that was pressed, if it was not "check".
#[derive(Default, Deserialize)]
#[serde(default)]
struct Controls {
    csrf: String,
    once: String,
    revision: Option<i64>,
    add: Option<String>,
    remove: Option<usize>,
    up: Option<usize>,
    undo: Option<String>,
    switch_to: Option<Lang>,
}

impl Draft {
    pub fn address(&self, exercise: &str) -> String {
        let query = serde_html_form::to_string(self).unwrap_or_default();
        format!("/exercises/{exercise}{}{query}", if query.is_empty() { "" } else { "?" })
    }

    /// Returns whether a button changed the draft.
    fn edit(&mut self, controls: &Controls) -> bool {
        let count = self.line.len();
        match *controls {
            Controls { add: Some(ref line), .. } => self.line.push(line.clone()),
            Controls { remove: Some(index), .. } if index < count => drop(self.line.remove(index)),
            Controls { up: Some(index), .. } if (1..count).contains(&index) => self.line.swap(index - 1, index),
            Controls { undo: Some(_), .. } => drop(self.line.pop()),
            _ => return controls.remove.or(controls.up).is_some(),
        }
        true
    }

    fn response(&self) -> Response {
        let typed = self.text.trim_end().lines().map(str::to_owned);
        let lines = self.line.iter().cloned().chain(typed).collect();
        Response { lines, exit_code: self.ending, choices: self.choice.clone(), time: self.time.clone() }
    }
}

/// The code's lines, each in parts with a slot between every two.
fn code_with_slots(program: &Program) -> Value {
    let source = split_at_slots(&program.source).0.join(SLOT);
    let mut slots = 0..;
    let lines = markup::highlight(&source);
    let line = |html: &String| {
        let parts = html
            .split(SLOT)
            .enumerate()
            .map(|(index, part)| json!({ "slot": (index > 0).then(|| slots.next()), "html": part }));
        parts.collect::<Value>()
    };
    lines.iter().map(line).collect()
}

/// The draft's lines that the pool has, and the pool with those marked.
fn place_lines(question: &Question, lines: Vec<String>) -> (Vec<String>, Value) {
    let mut used = vec![false; question.lines.len()];
    let take = |line: &String| {
        (0..used.len())
            .find(|index| !used[*index] && question.lines[*index] == *line)
            .map(|index| used[index] = true)
            .is_some()
    };
    let placed = lines.into_iter().filter(take).collect();
    (placed, question.lines.iter().zip(used).map(|(text, used)| json!({ "text": text, "used": used })).collect())
}

/// The breadcrumb and the title, which the result page has too.
pub fn heading(visitor: &Visitor, revision: &Revision) -> Value {
    let (exercise, lang) = (&revision.exercise, visitor.lang);
    let entry = visitor.site.catalog.lesson(&exercise.lesson);
    let number = entry.and_then(|entry| entry.exercises.iter().position(|other| other.exercise.id == exercise.id));
    let mut view = views::exercise_link(revision, lang);
    view["lesson"] = json!(entry.map(|entry| views::lesson_link(entry, lang)));
    view["number"] = json!(number.map(|index| index + 1));
    view["of"] = json!(entry.map(|entry| entry.exercises.len()));
    view["prompt"] = views::prose(&exercise.prompt, lang);
    view
}

async fn page(visitor: &Visitor, revision: &Revision, draft: Draft, error: Option<&Error>) -> Result<HttpResponse> {
    let (sample, lang) = (&revision.exercise.sample, visitor.lang);
    let (question, program) = (visitor.site.grader.question(revision, lang).await?, sample.in_language(lang));
    let (placed, pool) = place_lines(&question, sample.wording.reword_all(&draft.line, lang));
    let choices =
        if draft.choice.is_empty() { question.start.iter().map(usize::to_string).collect() } else { draft.choice };
    let values = json!({
        "exercise": heading(visitor, revision),
        "revision": revision.id,
        "once": &Token::random().secret()[..16],
        "program": views::program(&program),
        "slotted": matches!(revision.exercise.kind, Kind::Fix { .. }).then(|| code_with_slots(&program)),
        "question": question,
        "pool": pool,
        "draft": { "lines": placed, "text": sample.wording.reword(&draft.text, lang), "ending": draft.ending, "choices": choices, "time": draft.time },
    });
    visitor.page_after(error, "exercise.html", values)
}

pub async fn show(visitor: Visit, id: Path<String>, request: HttpRequest) -> Result<HttpResponse> {
    let revision = visitor.site.catalog.exercise(&id).ok_or(Error::NOT_FOUND)?;
    page(&visitor, revision, parse(request.query_string().as_bytes()).unwrap_or_default(), None).await
}

async fn record(visitor: &Visitor, revision: &Revision, draft: &Draft, controls: &Controls) -> Result<i64> {
    let (site, lang, response) = (&visitor.site, visitor.lang, &draft.response());
    let incomplete = |id| Err(Error::Told(StatusCode::UNPROCESSABLE_ENTITY, id));
    visitor.check_csrf(&controls.csrf)?;
    if controls.revision.is_some_and(|shown| shown != revision.id) {
        return Err(Error::Told(StatusCode::CONFLICT, "exercise-changed"));
    }
    if matches!(revision.exercise.kind, Kind::Order { .. } | Kind::Type {}) {
        if response.lines.is_empty()
            && site.grader.key(revision).await?.main().orders().all(|order| order.graded().next().is_some())
        {
            return incomplete("empty-answer");
        }
        if response.exit_code.is_none() && !site.grader.question(revision, lang).await?.endings.is_empty() {
            return incomplete("choose-ending");
        }
    }
    let mark = site.grader.mark(revision, lang, response).await?;
    let user = match visitor.user_id() {
        Some(user) => user,
        None => sessions::start_guest(&site.database, &visitor.token).await?,
    };
    let once = Some(controls.once.as_str()).filter(|once| !once.is_empty());
    Ok(attempts::record(&site.database, Submission { user, revision, lang, response, once }, &mark).await?)
}

pub async fn submit(visitor: Visit, id: Path<String>, body: Bytes) -> Result<HttpResponse> {
    let revision = visitor.site.catalog.exercise(&id).ok_or(Error::NOT_FOUND)?;
    let (mut draft, controls): (Draft, Controls) = (parse(&body)?, parse(&body)?);
    if draft.edit(&controls) || controls.switch_to.is_some() {
        let address = draft.address(&id);
        if address.len() > LONGEST_ADDRESS {
            return page(&visitor, revision, draft, None).await;
        }
        return Ok(redirect(&(address + if controls.switch_to.is_some() { "" } else { "#answer" })));
    }
    match record(&visitor, revision, &draft, &controls).await {
        Ok(attempt) => Ok(redirect(&format!("/attempts/{attempt}"))),
        Err(error) => page(&visitor, revision, draft, Some(&error)).await,
    }
}
