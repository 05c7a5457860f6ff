//! An assignment as its learner sees it: the terms, the questions and the marks.

use actix_web::{HttpResponse, web::Path};
use serde::Serialize;

use crate::{
    answering::assignments::{self, QuestionSummary},
    classes::{scoring::with_comma, work::State},
    ids::{AssignmentId, AttemptId, QuestionId},
    web::{
        error::Result,
        forms::{Confirmation, Form, Notice, Outcome},
        roles::SignedIn,
        views::assignments::{SummaryView, question_title},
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

pub async fn start(learner: SignedIn, id: Path<AssignmentId>) -> Result<Outcome> {
    Ok(Outcome::go_to(
        match assignments::start(learner.site(), learner.account.id, *id).await? {
            Some(first) => format!("/assignments/{id}/questions/{first}"),
            None => format!("/assignments/{id}"),
        },
    ))
}

pub async fn hand_in(learner: SignedIn, id: Path<AssignmentId>, form: Form) -> Result<Outcome> {
    if assignments::is_open(learner.site(), learner.account.id, *id).await? {
        form.confirm(Confirmation::HandIn)?;
    }
    assignments::hand_in(learner.site(), learner.account.id, *id).await?;
    Ok(Outcome::done(
        format!("/assignments/{id}"),
        Notice::HandedIn,
    ))
}
