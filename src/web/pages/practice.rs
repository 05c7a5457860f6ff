//! Drawing a practice problem, and the "continue" button.

use actix_web::HttpResponse;
use serde::Deserialize;
use serde_json::json;

use crate::{
    clock,
    engine::teaching::Concept,
    practice::{self, free, quizzes},
    progress::{Progress, Step},
    web::{
        access::Visit,
        error::Result,
        forms::{Posted, redirect},
        limits::Rate,
        views::progress,
        visitor::Visitor,
    },
};

pub async fn menu(visitor: Visit) -> Result<HttpResponse> {
    let (own, _) = free::own_progress(visitor.database(), visitor.user_id()).await?;
    visitor.page(
        "practice/menu.html",
        json!({ "concepts": progress::concepts(&own), "questions": quizzes::QUESTIONS, "minutes": quizzes::MINUTES }),
    )
}

async fn to_problem(
    visitor: &Visitor,
    own: &Progress,
    concept: Concept,
    difficulty: Option<u8>,
) -> Result<HttpResponse> {
    visitor.limit(Rate::Practice)?;
    let revision =
        practice::fresh_problem(&visitor.site.grader, &own.mastery, concept, difficulty).await?;
    Ok(redirect(&format!("/exercises/{}", revision.exercise.id)))
}

#[derive(Deserialize)]
pub struct Wish {
    /// Of several the weakest is taken, and of none the weakest of all.
    #[serde(default)]
    concept: Vec<Concept>,
    difficulty: Option<u8>,
}

pub async fn draw(visitor: Visit, wish: Posted<Wish>) -> Result<HttpResponse> {
    let (own, _) = free::own_progress(visitor.database(), visitor.user_id()).await?;
    let wanted = Concept::ALL
        .into_iter()
        .filter(|concept| wish.concept.is_empty() || wish.concept.contains(concept));
    let weakest = wanted
        .min_by_key(|concept| own.mastery.level(*concept))
        .unwrap_or(Concept::CallStack);
    to_problem(&visitor, &own, weakest, wish.difficulty).await
}

pub async fn go_on(visitor: Visit, _: Posted) -> Result<HttpResponse> {
    let (own, holds) = free::own_progress(visitor.database(), visitor.user_id()).await?;
    match own.next(&visitor.catalog, clock::now(), |id| holds.is_free(id)) {
        Step::Lesson(entry) => Ok(redirect(&format!("/lessons/{}", entry.lesson.id))),
        Step::Exercise(revision) => Ok(redirect(&format!("/exercises/{}", revision.exercise.id))),
        Step::Practice(concept, _) => to_problem(&visitor, &own, concept, None).await,
        Step::Finished => Ok(redirect("/progress")),
    }
}
