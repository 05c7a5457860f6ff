//! A question of an assignment. Changes to its answer are saved on the server as they are made.

use actix_web::{HttpResponse, web::Path};
use serde::Serialize;

use super::answer_form::{self, Action, AnswerForm};
use crate::{
    answering::questions::{self, OpenQuestion, Opening, QuestionPath, Standing, Submitted},
    classes::{
        scoring::with_comma,
        work::{OutlineEntry, WillCount},
    },
    error::{Conflict, Error as RuleError, Forbidden, Rejection},
    ids::{AttemptId, QuestionId},
    web::{
        error::{Error, Result},
        forms::{Form, NOTICE, Notice, Outcome, Save},
        local_address::LocalAddress,
        roles::SignedIn,
        views::{answers::AnswerWriter, assignments::SittingView, workspace::AnswerFields},
    },
};

#[derive(Serialize)]
struct Frame {
    assignment: SittingView,
    question: QuestionId,
    outline: Vec<OutlineEntry>,
    points: String,
    /// Which changes the page has seen.
    edits: u32,
    /// Exactly one of these two is set.
    tries: Option<TriesView>,
    marking: Option<MarkingView>,
    /// Why it cannot be answered, as HTML.
    barred: Option<String>,
    /// Whether the form holds an answer that has not been saved.
    is_unsaved: bool,
    /// The answer that another window has saved, if the form holds one that it overtook.
    newer: Option<Vec<String>>,
}

#[derive(Serialize)]
struct TriesView {
    left: Option<u32>,
    has_few_choices: bool,
    last_result: Option<AttemptId>,
}

#[derive(Serialize)]
struct MarkingView {
    will_count: WillCount,
    earlier: Option<Vec<String>>,
}

fn list_address(path: QuestionPath) -> LocalAddress {
    format!("/assignments/{}", path.assignment).into()
}

fn question_address(path: QuestionPath, question: QuestionId) -> LocalAddress {
    format!("/assignments/{}/questions/{question}", path.assignment).into()
}

impl Frame {
    fn new(learner: &SignedIn, path: QuestionPath, open: &OpenQuestion) -> Self {
        let writer = AnswerWriter {
            exercise: &open.asked.revision.exercise,
            question: &open.asked.question,
            lang: learner.lang,
        };
        let mut frame = Self {
            assignment: SittingView::of(&open.sitting, learner.now),
            question: path.question,
            outline: open.outline.clone(),
            points: with_comma(open.points),
            edits: open.edits,
            tries: None,
            marking: None,
            barred: open
                .barred
                .map(|reason| Error::from(reason).message(learner.lang).to_html()),
            is_unsaved: false,
            newer: None,
        };
        match &open.standing {
            &Standing::Tries {
                left,
                has_few_choices,
                last_result,
            } => {
                frame.tries = Some(TriesView {
                    left,
                    has_few_choices,
                    last_result,
                });
            }
            Standing::Withheld {
                will_count,
                earlier,
            } => {
                frame.marking = Some(MarkingView {
                    will_count: *will_count,
                    earlier: earlier.as_ref().map(|response| writer.lines(response)),
                });
            }
        }
        if let Some(form) = AnswerForm::returned(learner) {
            // It is as old as it was, so that it cannot replace newer work unawares.
            frame.edits = form.hidden.edits.unwrap_or(open.edits);
        }
        if has_failed_with(learner, Conflict::AnsweredElsewhere) {
            frame.newer = Some(writer.lines(&open.response));
        }
        frame
    }
}

fn has_failed_with(learner: &SignedIn, conflict: Conflict) -> bool {
    matches!(learner.form_error(), Some(Error::Rejected(Rejection::Conflict(it))) if *it == conflict)
}

pub async fn show(learner: SignedIn, path: Path<QuestionPath>) -> Result<HttpResponse> {
    let open = match questions::open(learner.site(), &learner.caller, *path).await? {
        Opening::Question(open) => *open,
        Opening::NotOpen => return Ok(list_address(*path).redirect()),
        Opening::Dropped => {
            return Ok(list_address(*path)
                .with(NOTICE, Notice::QuestionDropped)
                .redirect());
        }
    };
    let mut frame = Frame::new(&learner, *path, &open);
    let brought = answer_form::brought_answer(&learner);
    // An answer to an earlier revision is shown, but must not be saved by itself.
    frame.is_unsaved = brought.is_some()
        && frame.newer.is_none()
        && !has_failed_with(&learner, Conflict::ExerciseChanged);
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
    match act(&learner, *path, &AnswerForm::read(&form)?).await {
        Err(RuleError::Rejected(Rejection::Forbidden(Forbidden::QuestionDropped))) => {
            Ok(Outcome::done(list_address(*path), Notice::QuestionDropped))
        }
        outcome => Ok(outcome?),
    }
}

async fn act(
    learner: &SignedIn,
    path: QuestionPath,
    form: &AnswerForm,
) -> Result<Outcome, RuleError> {
    let here = question_address(path, path.question).at("answer");
    let destination = match form.action {
        Action::Submit => return submit(learner, path, form).await,
        Action::Save => {
            let will_count = save(learner, path, form).await?;
            return Ok(Outcome::Saved(Save {
                will_count,
                version: None,
            }));
        }
        Action::GoToQuestion(question) => question_address(path, question),
        Action::GoToList => list_address(path),
        Action::Overwrite | Action::Add(_) | Action::Remove(_) | Action::Up(_) | Action::Undo => {
            here.clone()
        }
    };
    match save(learner, path, form).await {
        // A question that has no try left can still be left.
        Err(RuleError::Rejected(Rejection::Forbidden(
            Forbidden::NoTriesLeft | Forbidden::AnswerRevealed,
        ))) if destination != here => {}
        saved => drop(saved?),
    }
    Ok(Outcome::GoTo(destination))
}

fn tab_of(form: &AnswerForm) -> questions::Tab {
    let overwrites = matches!(form.action, Action::Overwrite);
    questions::Tab {
        id: form.hidden.tab.clone(),
        edits_seen: if overwrites { None } else { form.hidden.edits },
    }
}

async fn submit(
    learner: &SignedIn,
    path: QuestionPath,
    form: &AnswerForm,
) -> Result<Outcome, RuleError> {
    let submission = form.submission();
    let submitted = questions::submit(
        learner.site(),
        &learner.caller,
        path,
        &submission,
        &tab_of(form),
    )
    .await?;
    Ok(match submitted {
        Submitted::Graded(attempt) => Outcome::go_to(format!("/attempts/{attempt}")),
        Submitted::Taken { next: Some(next) } => {
            Outcome::done(question_address(path, next), Notice::OnToTheNext)
        }
        Submitted::Taken { next: None } => Outcome::done(list_address(path), Notice::AnswerTaken),
    })
}

async fn save(
    learner: &SignedIn,
    path: QuestionPath,
    form: &AnswerForm,
) -> Result<Option<WillCount>, RuleError> {
    questions::save(
        learner.site(),
        &learner.caller,
        path,
        &form.submission(),
        &tab_of(form),
    )
    .await
}
