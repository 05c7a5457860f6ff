//! Drawing a practice problem, and the "continue" button.

use actix_web::HttpResponse;
use serde::{Deserialize, Serialize};

use crate::{
    answering::{
        practice::{self, own_progress},
        quizzes,
    },
    course::Difficulty,
    engine::teaching::Concept,
    progress::Step,
    web::{
        error::Result,
        forms::{Form, Outcome},
        roles::Anyone,
        views::progress::ConceptProgress,
    },
};

#[derive(Serialize)]
struct MenuPage {
    concepts: Vec<ConceptProgress>,
    difficulty: Option<Difficulty>,
    questions: usize,
    minutes: i64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProblemRequest {
    /// Of several the weakest is taken, and of none the weakest of all.
    concept: Vec<Concept>,
    difficulty: Option<Difficulty>,
}

pub async fn menu(visitor: Anyone) -> Result<HttpResponse> {
    let progress = own_progress(visitor.site(), &visitor.caller)
        .await?
        .progress;
    let typed: ProblemRequest = visitor.typed("/practice").unwrap_or_default();
    let page = MenuPage {
        concepts: ConceptProgress::all(&progress, visitor.now),
        difficulty: typed.difficulty,
        questions: quizzes::QUESTIONS,
        minutes: quizzes::MINUTES,
    };
    visitor.render("practice/menu.html", &page)
}

pub async fn draw(visitor: Anyone, form: Form) -> Result<Outcome> {
    let request: ProblemRequest = form.fields()?;
    let revision = practice::draw(
        visitor.site(),
        &visitor.caller,
        &request.concept,
        request.difficulty,
    )
    .await?;
    Ok(Outcome::go_to(format!(
        "/exercises/{}",
        revision.exercise.id
    )))
}

pub async fn go_on(visitor: Anyone) -> Result<Outcome> {
    let revision = match own_progress(visitor.site(), &visitor.caller).await?.next {
        Step::Lesson { lesson, .. } => return Ok(Outcome::go_to(format!("/lessons/{lesson}"))),
        Step::Finished => return Ok(Outcome::go_to("/progress")),
        Step::Exercise(revision) => revision,
        Step::Practice(concept, _) => {
            practice::draw(visitor.site(), &visitor.caller, &[concept], None).await?
        }
    };
    Ok(Outcome::go_to(format!(
        "/exercises/{}",
        revision.exercise.id
    )))
}
