//! An assignment as its learner sees it: the terms, the questions and the marks.

use actix_web::{HttpResponse, web::Path};
use serde_json::{Value, json};

use crate::{
    classes::{
        answering::{self, Scope},
        holds::Holds,
        sittings::{Stage, Task, Terms},
    },
    web::{
        access::SignedIn,
        error::Result,
        forms::{Posted, done, redirect},
        views::assignments,
        visitor::Visitor,
    },
};

/// Once time is up, what was saved is submitted before anything is shown.
pub async fn settled_tasks(visitor: &Visitor, terms: &Terms) -> Result<Vec<Task>> {
    let tasks = terms.tasks(visitor.database()).await?;
    if terms.stage() != Stage::Closed || tasks.iter().all(|task| task.saved.is_none()) {
        return Ok(tasks);
    }
    answering::catch_up(
        &visitor.site.grader,
        &visitor.catalog,
        Scope::Member(terms.member_id),
    )
    .await;
    Ok(terms.tasks(visitor.database()).await?)
}

pub async fn show(learner: SignedIn, id: Path<i64>) -> Result<HttpResponse> {
    let terms = Terms::find(learner.database(), learner.me.id, *id).await?;
    let (tasks, holds) = (
        settled_tasks(&learner, &terms).await?,
        Holds::in_force(learner.database(), Some(learner.me.id)).await?,
    );
    let row = |task: &Task| {
        let is_disclosed = assignments::is_disclosed(&terms, task, &holds);
        let earned = terms.earned(task).filter(|_| is_disclosed);
        json!({
            "id": task.question.id,
            "title": assignments::question_title(&learner.catalog, &task.question, learner.lang),
            "state": task.state(),
            "points": assignments::points(Some(task.question.points)),
            "earned": assignments::points(earned),
            "is_full": earned.map(|earned| earned >= task.question.points),
            "attempt": task.last_attempt.filter(|_| is_disclosed),
        })
    };
    let rows = tasks
        .iter()
        .filter(|_| terms.shows_questions())
        .map(row)
        .collect::<Value>();
    let next = tasks
        .iter()
        .find(|task| task.tries == 0)
        .map(|task| task.question.id);
    learner.page(
        "assignments/assignment.html",
        json!({ "assignment": assignments::with_marks(&terms, &tasks, Some(&holds)), "tasks": rows, "next": next }),
    )
}

pub async fn start(learner: SignedIn, id: Path<i64>, _: Posted) -> Result<HttpResponse> {
    let terms = Terms::find(learner.database(), learner.me.id, *id).await?;
    terms.start(learner.database()).await?;
    let first = terms
        .outline(learner.database())
        .await?
        .first()
        .map(|(question, _)| format!("/questions/{question}"));
    Ok(redirect(&format!(
        "/assignments/{id}{}",
        first.unwrap_or_default()
    )))
}

pub async fn hand_in(learner: SignedIn, id: Path<i64>, _: Posted) -> Result<HttpResponse> {
    let terms = Terms::find(learner.database(), learner.me.id, *id).await?;
    answering::hand_in(&learner.site.grader, &learner.catalog, &terms).await?;
    done(&format!("/assignments/{id}"), "handed-in")
}
