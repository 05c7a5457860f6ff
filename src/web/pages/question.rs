//! A question of an assignment. Every move is saved on the server.

use std::sync::Arc;

use actix_web::{
    HttpRequest, HttpResponse,
    web::{Bytes, Path},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::answer_form::{self, AnswerForm, Draft};
use crate::{
    classes::{
        answering,
        sittings::{Saved, Seat, State, Task, Terms},
    },
    course::store::Revision,
    grading::{
        Response,
        attempts::{self, Submission},
    },
    web::{
        access::SignedIn,
        error::{Error, Result},
        forms::{done, parse, redirect},
        views::assignments,
    },
};

const TEMPLATE: &str = "assignments/question.html";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Controls {
    /// How many tries there had been when the page was opened.
    tries: Option<i64>,
    /// Sent by the page's script, which wants no page back.
    save: bool,
    /// Save, and go to this question. 0 is the list of them.
    go: Option<i64>,
}

struct Asked {
    terms: Terms,
    task: Task,
    revision: Arc<Revision>,
}

impl Asked {
    async fn at(learner: &SignedIn, Seat { terms, task }: Seat) -> Result<Self> {
        let revision =
            answering::revision_for(&learner.site.grader, &learner.catalog, &terms, &task).await?;
        Ok(Self {
            terms,
            task,
            revision,
        })
    }

    fn address(&self, question: i64) -> String {
        let list = format!("/assignments/{}", self.terms.assignment_id);
        if question == 0 {
            list
        } else {
            format!("{list}/questions/{question}")
        }
    }

    /// Whether an answer to that revision can be shown in this one. A regrade may have renumbered the choices.
    fn still_fits(&self, revision: i64) -> bool {
        revision == self.revision.id || self.revision.exercise.kind.asks_for_output()
    }

    /// What the form starts from when nothing is saved: the last answer, or the program's own choices.
    async fn untouched(&self, learner: &SignedIn) -> Result<Response> {
        if let Some(attempt) = self.task.last_attempt {
            let attempt = attempts::find(learner.database(), attempt).await?;
            if self.still_fits(attempt.graded_by()) {
                let lines = self
                    .revision
                    .exercise
                    .sample
                    .wording
                    .reword_all(&attempt.response.lines, learner.lang);
                return Ok(Response {
                    lines,
                    ..attempt.response.0
                });
            }
        }
        if !matches!(self.revision.exercise.kind, crate::course::Kind::Fix { .. }) {
            return Ok(Response::default());
        }
        let start = learner
            .site
            .grader
            .question(&self.revision, learner.lang)
            .await?
            .start;
        Ok(Response {
            choices: start.iter().map(usize::to_string).collect(),
            ..Response::default()
        })
    }

    async fn frame(&self, learner: &SignedIn) -> Result<Value> {
        let (outline, Self { terms, task, .. }) =
            (self.terms.outline(learner.database()).await?, self);
        let number = outline
            .iter()
            .position(|(id, _)| *id == task.question.id)
            .unwrap_or_default();
        Ok(json!({
            "assignment": assignments::terms(terms),
            "outline": outline,
            "number": number + 1,
            "points": assignments::points(Some(task.question.points)),
            "tries": task.tries,
            "tries_left": terms.tries_left(task),
            "last_attempt": task.last_attempt,
            "barred": terms.check_answerable(task).err().map(|refusal| Error::from(refusal).message(learner.lang).to_html()),
        }))
    }

    /// Merely looking at a question saves nothing, or the deadline would submit what the learner never chose.
    async fn save(&self, learner: &SignedIn, form: &AnswerForm, tries: Option<i64>) -> Result<()> {
        form.check_current(learner, &self.revision)?;
        let response = Some(form.draft.response())
            .filter(|response| !response.is_empty())
            .unwrap_or_default();
        let response = if response == self.untouched(learner).await? {
            Response::default()
        } else {
            response
        };
        if response.is_empty() && self.task.saved.is_none() {
            return Ok(self.terms.check_open()?);
        }
        let saved = Saved {
            revision: self.revision.id,
            lang: learner.lang,
            response,
        };
        Ok(answering::save(
            learner.database(),
            &self.terms,
            &self.task,
            tries.unwrap_or(self.task.tries),
            saved,
        )
        .await?)
    }

    async fn answer(&self, learner: &SignedIn, form: &AnswerForm) -> Result<HttpResponse> {
        form.check_current(learner, &self.revision)?;
        let (response, once) = (&form.draft.response(), Some(form.controls.once.as_str()));
        let submission = Submission {
            user: learner.me.id,
            revision: &self.revision,
            lang: learner.lang,
            response,
            once,
        };
        let attempt =
            answering::submit(&learner.site.grader, &self.terms, &self.task, submission).await?;
        if !self.terms.withholds_feedback {
            return Ok(redirect(&format!("/attempts/{attempt}")));
        }
        let outline = self.terms.outline(learner.database()).await?;
        let mut later = outline
            .iter()
            .skip_while(|(id, _)| *id != self.task.question.id);
        match later.find(|(_, state)| *state != State::Answered) {
            Some((next, _)) => done(&self.address(*next), "on-to-the-next"),
            None => done(&self.address(0), "answer-taken"),
        }
    }
}

pub async fn show(
    learner: SignedIn,
    path: Path<(i64, i64)>,
    request: HttpRequest,
) -> Result<HttpResponse> {
    let seat = Seat::find(learner.database(), learner.me.id, path.0, path.1).await?;
    if seat.terms.check_open().is_err() {
        return Ok(redirect(&format!("/assignments/{}", path.0)));
    }
    let asked = Asked::at(&learner, seat).await?;
    // The address holds a draft only while the script has not managed to save it.
    let draft = match (Draft::in_address(&request), &asked.task.saved) {
        (unsaved, _) if unsaved != Draft::default() => unsaved,
        (_, Some(saved)) if asked.still_fits(saved.revision) => {
            Draft::of(&saved.response, &asked.revision.exercise.kind)
        }
        _ => Draft::of(
            &asked.untouched(&learner).await?,
            &asked.revision.exercise.kind,
        ),
    };
    let mut values = answer_form::values(&learner, &asked.revision, draft).await?;
    values["frame"] = asked.frame(&learner).await?;
    learner.page(TEMPLATE, values)
}

pub async fn submit(
    learner: SignedIn,
    path: Path<(i64, i64)>,
    body: Bytes,
) -> Result<HttpResponse> {
    let seat = Seat::find(learner.database(), learner.me.id, path.0, path.1).await?;
    if !seat.terms.shows_questions() {
        seat.terms.check_open()?;
    }
    let (asked, form, controls) = (
        Asked::at(&learner, seat).await?,
        AnswerForm::parse(&body)?,
        parse::<Controls>(&body)?,
    );
    let outcome = if controls.save {
        return asked
            .save(&learner, &form, controls.tries)
            .await
            .map(|()| HttpResponse::NoContent().finish());
    } else if let Some(question) = controls.go {
        let can_save = asked.terms.check_answerable(&asked.task).is_ok();
        if can_save {
            asked.save(&learner, &form, controls.tries).await
        } else {
            Ok(())
        }
        .map(|()| redirect(&asked.address(question)))
    } else if form.is_move {
        // An emptied draft is not saved, and must not turn back into the last answer.
        let back = || redirect(&(asked.address(path.1) + form.anchor()));
        match asked.save(&learner, &form, controls.tries).await {
            Ok(()) if form.draft.response().is_empty() && asked.task.tries > 0 => {
                let frame = asked.frame(&learner).await?;
                return form
                    .respond(&learner, Ok(None), &asked.revision, TEMPLATE, frame)
                    .await;
            }
            saved => saved.map(|()| back()),
        }
    } else {
        asked.answer(&learner, &form).await
    };
    let frame = if outcome.is_ok() {
        Value::Null
    } else {
        asked.frame(&learner).await?
    };
    form.respond(
        &learner,
        outcome.map(Some),
        &asked.revision,
        TEMPLATE,
        frame,
    )
    .await
}
