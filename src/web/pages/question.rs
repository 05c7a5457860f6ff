//! A question of an assignment. Every change to its answer is saved on the server.

use actix_web::{HttpResponse, web::Path};
use serde::Serialize;

use super::answer_form::{self, Action, AnswerForm};
use crate::{
    answering::questions::{self, QuestionPath, Submitted},
    classes::{scoring::with_comma, work::OutlineEntry},
    error::{Error as RuleError, Rejection},
    ids::{AttemptId, QuestionId},
    web::{
        error::{Error, Result},
        forms::{Form, Notice, Outcome},
        local_address::LocalAddress,
        roles::SignedIn,
        views::{assignments::SittingView, workspace::AnswerFields},
    },
};

#[derive(Serialize)]
struct Frame {
    assignment: SittingView,
    question: QuestionId,
    outline: Vec<OutlineEntry>,
    points: String,
    tries: u32,
    tries_left: u32,
    last_result: Option<AttemptId>,
    /// Why it cannot be answered, as HTML.
    barred: Option<String>,
    /// Whether the form holds an answer that has not been saved.
    is_unsaved: bool,
}

fn list_address(path: QuestionPath) -> LocalAddress {
    format!("/assignments/{}", path.assignment).into()
}

fn question_address(path: QuestionPath, question: QuestionId) -> LocalAddress {
    format!("/assignments/{}/questions/{question}", path.assignment).into()
}

pub async fn show(learner: SignedIn, path: Path<QuestionPath>) -> Result<HttpResponse> {
    let Some(open) = questions::open(learner.site(), &learner.caller, *path).await? else {
        return Ok(list_address(*path).redirect());
    };
    let brought = answer_form::brought_answer(&learner);
    // An answer that was refused as out of date is shown, but must not be saved by itself.
    let was_overtaken = matches!(
        learner.form_error(),
        Some(Error::Rejected(Rejection::Conflict(_)))
    );
    let frame = Frame {
        assignment: SittingView::of(&open.sitting, learner.now),
        question: path.question,
        outline: open.outline,
        points: with_comma(open.points),
        tries: open.tries,
        tries_left: open.tries_left,
        last_result: open.last_result,
        barred: open
            .barred
            .map(|reason| Error::from(reason).message(learner.lang).to_html()),
        is_unsaved: brought.is_some() && !was_overtaken,
    };
    let kind = open.asked.revision.exercise.kind.name();
    let fields = brought.unwrap_or_else(|| AnswerFields::of(open.response, kind));
    answer_form::render(
        &learner,
        "assignments/question.html",
        open.asked,
        fields,
        frame,
    )
}

pub async fn send(learner: SignedIn, path: Path<QuestionPath>, form: Form) -> Result<Outcome> {
    let form = AnswerForm::read(&form)?;
    match form.action {
        Action::Submit => submit(&learner, *path, &form).await,
        Action::Save => {
            save(&learner, *path, &form).await?;
            Ok(Outcome::Saved { version: None })
        }
        Action::GoToQuestion(question) => {
            save_and_go(&learner, *path, &form, question_address(*path, question)).await
        }
        Action::GoToList => save_and_go(&learner, *path, &form, list_address(*path)).await,
        Action::Add(_) | Action::Remove(_) | Action::Up(_) | Action::Undo => {
            save_move(&learner, *path, &form).await
        }
    }
}

async fn submit(learner: &SignedIn, path: QuestionPath, form: &AnswerForm) -> Result<Outcome> {
    Ok(
        match questions::submit(learner.site(), &learner.caller, path, &form.submission()).await? {
            Submitted::Graded(attempt) => Outcome::go_to(format!("/attempts/{attempt}")),
            Submitted::Taken { next: Some(next) } => {
                Outcome::done(question_address(path, next), Notice::OnToTheNext)
            }
            Submitted::Taken { next: None } => {
                Outcome::done(list_address(path), Notice::AnswerTaken)
            }
        },
    )
}

async fn save(learner: &SignedIn, path: QuestionPath, form: &AnswerForm) -> Result<(), RuleError> {
    questions::save(
        learner.site(),
        &learner.caller,
        path,
        &form.submission(),
        form.hidden.tries,
    )
    .await
}

async fn save_and_go(
    learner: &SignedIn,
    path: QuestionPath,
    form: &AnswerForm,
    to: LocalAddress,
) -> Result<Outcome> {
    match save(learner, path, form).await {
        // A question that can no longer be answered can still be left.
        Ok(()) | Err(RuleError::Rejected(Rejection::Forbidden(_))) => Ok(Outcome::GoTo(to)),
        Err(error) => Err(error.into()),
    }
}

async fn save_move(learner: &SignedIn, path: QuestionPath, form: &AnswerForm) -> Result<Outcome> {
    save(learner, path, form).await?;
    // An emptied answer is not saved, and must not turn back into the last try.
    if form.fields.response().is_empty() {
        return Ok(form.back_to_page(learner));
    }
    Ok(Outcome::GoTo(
        question_address(path, path.question).at("answer"),
    ))
}
