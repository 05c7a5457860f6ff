//! The form in which a question is answered, wherever it is asked. A half-built answer lives in the page's address.

use actix_web::{HttpRequest, HttpResponse, http::StatusCode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    course::{Kind, store::Revision},
    engine::Program,
    grading::{
        Response,
        kinds::{Question, split_at_slots},
    },
    i18n::Lang,
    web::{
        error::{Error, Result},
        forms::{parse, redirect},
        markup, views,
        visitor::Visitor,
    },
};

/// Stands in the highlighted code where a slot goes.
const SLOT: &str = "loopquizSlot";
/// Browsers and proxies cut longer addresses short.
const LONGEST_ADDRESS: usize = 7_000;

#[derive(Default, PartialEq, Serialize, Deserialize)]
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

/// The rest of the form: its hidden fields, and the button that was pressed if it was not "check".
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Controls {
    csrf: String,
    pub once: String,
    revision: Option<i64>,
    add: Option<String>,
    remove: Option<usize>,
    up: Option<usize>,
    undo: Option<String>,
    switch_to: Option<Lang>,
}

pub struct AnswerForm {
    pub draft: Draft,
    pub controls: Controls,
    /// A button changed the draft or the language, and did not submit it.
    pub is_move: bool,
}

impl Draft {
    pub fn in_address(request: &HttpRequest) -> Self {
        parse(request.query_string().as_bytes()).unwrap_or_default()
    }

    pub fn of(response: &Response, kind: &Kind) -> Self {
        let Response {
            lines,
            exit_code,
            choices,
            time,
        } = response.clone();
        let (line, text) = if matches!(kind, Kind::Type {}) {
            (Vec::new(), lines.join("\n"))
        } else {
            (lines, String::new())
        };
        Self {
            line,
            text,
            ending: exit_code,
            choice: choices,
            time,
        }
    }

    pub fn address(&self, path: &str) -> String {
        let query = serde_html_form::to_string(self).unwrap_or_default();
        format!("{path}{}{query}", if query.is_empty() { "" } else { "?" })
    }

    /// Returns whether a button changed the draft.
    fn edit(&mut self, controls: &Controls) -> bool {
        let count = self.line.len();
        match *controls {
            Controls {
                add: Some(ref line),
                ..
            } => self.line.push(line.clone()),
            Controls {
                remove: Some(index),
                ..
            } if index < count => drop(self.line.remove(index)),
            Controls {
                up: Some(index), ..
            } if (1..count).contains(&index) => self.line.swap(index - 1, index),
            Controls { undo: Some(_), .. } => drop(self.line.pop()),
            _ => return controls.remove.or(controls.up).is_some(),
        }
        true
    }

    pub fn response(&self) -> Response {
        let typed = self.text.trim_end().lines().map(str::to_owned);
        let lines = self.line.iter().cloned().chain(typed).collect();
        Response {
            lines,
            exit_code: self.ending,
            choices: self.choice.clone(),
            time: self.time.clone(),
        }
    }
}

impl AnswerForm {
    pub fn parse(body: &[u8]) -> Result<Self> {
        let (mut draft, controls): (Draft, Controls) = (parse(body)?, parse(body)?);
        Ok(Self {
            is_move: draft.edit(&controls) || controls.switch_to.is_some(),
            draft,
            controls,
        })
    }

    /// Where the browser should stand after a move.
    pub fn anchor(&self) -> &'static str {
        if self.controls.switch_to.is_some() {
            ""
        } else {
            "#answer"
        }
    }

    /// Leads back to the page with the draft in its address, if that is not too long.
    pub fn back_with_draft(&self, visitor: &Visitor) -> Option<HttpResponse> {
        let address = self.draft.address(&visitor.path);
        (address.len() <= LONGEST_ADDRESS).then(|| redirect(&(address + self.anchor())))
    }

    /// Sends the reply if there is one, or else the page again with the draft, the error and its template's `frame`.
    pub async fn respond(
        self,
        visitor: &Visitor,
        outcome: Result<Option<HttpResponse>>,
        revision: &Revision,
        template: &str,
        frame: Value,
    ) -> Result<HttpResponse> {
        let error = match outcome {
            Ok(Some(reply)) => return Ok(reply),
            other => other.err(),
        };
        let mut values = values(visitor, revision, self.draft).await?;
        values["frame"] = frame;
        // An answer that was stored although it seemed to fail must not count twice when it is sent again.
        if !self.controls.once.is_empty() {
            values["once"] = json!(self.controls.once);
        }
        visitor.page_after(error.as_ref(), template, values)
    }

    /// That the form is ours, and about the revision that is now being asked.
    pub fn check_current(&self, visitor: &Visitor, revision: &Revision) -> Result<()> {
        visitor.check_csrf(&self.controls.csrf)?;
        let is_current = self
            .controls
            .revision
            .is_none_or(|shown| shown == revision.id);
        is_current
            .then_some(())
            .ok_or(Error::Told(StatusCode::CONFLICT, "exercise-changed"))
    }

    pub async fn complete_response(
        &self,
        visitor: &Visitor,
        revision: &Revision,
    ) -> Result<Response> {
        self.check_current(visitor, revision)?;
        let response = self.draft.response();
        visitor
            .site
            .grader
            .check_complete(revision, &response)
            .await?;
        Ok(response)
    }
}

/// The code's lines, each in parts with a slot between every two.
fn code_with_slots(program: &Program) -> Value {
    let source = split_at_slots(&program.source).0.join(SLOT);
    let mut slots = 0..;
    let lines = markup::highlight(&source);
    let line = |html: &String| {
        let parts = html.split(SLOT).enumerate().map(
            |(index, part)| json!({ "slot": (index > 0).then(|| slots.next()), "html": part }),
        );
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
    (
        placed,
        question
            .lines
            .iter()
            .zip(used)
            .map(|(text, used)| json!({ "text": text, "used": used }))
            .collect(),
    )
}

/// What `questions/workspace.html` shows.
pub fn values_for(
    visitor: &Visitor,
    revision: &Revision,
    question: &Question,
    draft: Draft,
) -> Value {
    let (sample, lang) = (&revision.exercise.sample, visitor.lang);
    let (program, (placed, pool)) = (
        sample.in_language(lang),
        place_lines(question, sample.wording.reword_all(&draft.line, lang)),
    );
    let choices = if draft.choice.is_empty() {
        question.start.iter().map(usize::to_string).collect()
    } else {
        draft.choice
    };
    json!({
        "exercise": views::exercise_heading(&visitor.catalog, revision, lang),
        "revision": revision.id,
        "once": hex::encode(fastrand::u64(..).to_le_bytes()),
        "program": views::program(&program),
        "slotted": matches!(revision.exercise.kind, Kind::Fix { .. }).then(|| code_with_slots(&program)),
        "question": question,
        "pool": pool,
        "draft": { "lines": placed, "text": sample.wording.reword(&draft.text, lang), "ending": draft.ending, "choices": choices, "time": draft.time },
    })
}

pub async fn values(visitor: &Visitor, revision: &Revision, draft: Draft) -> Result<Value> {
    Ok(values_for(
        visitor,
        revision,
        &visitor.site.grader.question(revision, visitor.lang).await?,
        draft,
    ))
}
