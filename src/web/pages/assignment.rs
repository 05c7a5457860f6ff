//! An assignment as its learner sees it: the terms, the questions and the marks.

use actix_web::{
    HttpResponse,
    web::{Json, Path},
};
use serde::Serialize;

use crate::{
    answering::assignments::{self, QuestionSummary},
    classes::{scoring::with_comma, sittings::Stage, work::State},
    ids::{AssignmentId, AttemptId, QuestionId},
    web::{
        error::Result,
        forms::{Confirmation, Form, Notice, Outcome},
        roles::SignedIn,
        views::assignments::{SummaryView, countdown_of, question_title},
    },
};

#[derive(Serialize)]
struct AssignmentPage {
    assignment: SummaryView,
    questions: Vec<QuestionRow>,
    next: Option<QuestionId>,
}

#[derive(Serialize)]
struct QuestionRow {
    id: QuestionId,
    title: String,
    state: State,
    points: String,
    earned: Option<String>,
    has_full_marks: Option<bool>,
    attempt: Option<AttemptId>,
}

pub async fn show(learner: SignedIn, id: Path<AssignmentId>) -> Result<HttpResponse> {
    let overview = assignments::overview(learner.site(), learner.account.id, *id).await?;
    let row = |QuestionSummary {
                   question,
                   state,
                   earned,
                   last_attempt,
               }| QuestionRow {
        id: question.id,
        title: question_title(&learner.catalog, &question, learner.lang),
        state,
        points: with_comma(question.points),
        earned: earned.map(with_comma),
        has_full_marks: earned.map(|earned| earned >= question.points),
        attempt: last_attempt,
    };
    let page = AssignmentPage {
        assignment: SummaryView::of(&overview.summary, learner.now),
        questions: overview.questions.into_iter().map(row).collect(),
        next: overview.next,
    };
    learner.render("assignments/assignment.html", &page)
}

/// What `sitting-clock.js` asks for.
#[derive(Serialize)]
pub struct Clock {
    stage: Stage,
    seconds: i64,
}

pub async fn clock(learner: SignedIn, id: Path<AssignmentId>) -> Result<Json<Clock>> {
    let sitting = assignments::sitting(learner.site(), learner.account.id, *id).await?;
    Ok(Json(Clock {
        stage: sitting.stage(learner.now),
        seconds: countdown_of(&sitting, learner.now).as_secs().max(0),
    }))
}

pub async fn start(learner: SignedIn, id: Path<AssignmentId>) -> Result<Outcome> {
    Ok(Outcome::go_to(
        match assignments::start(learner.site(), learner.account.id, *id).await? {
            Some(first) => format!("/assignments/{id}/questions/{first}"),
            None => format!("/assignments/{id}"),
        },
    ))
}

pub async fn hand_in(learner: SignedIn, id: Path<AssignmentId>, form: Form) -> Result<Outcome> {
    let sitting = assignments::sitting(learner.site(), learner.account.id, *id).await?;
    if sitting.check_open(learner.now).is_ok() {
        form.confirm(Confirmation::HandIn)?;
    }
    assignments::hand_in(learner.site(), learner.account.id, *id).await?;
    Ok(Outcome::done(
        format!("/assignments/{id}"),
        Notice::HandedIn,
    ))
}
