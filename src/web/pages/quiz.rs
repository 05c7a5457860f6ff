//! The mixed quiz: one question at a time, and the verdicts at its end.

use actix_web::{
    HttpRequest, HttpResponse,
    web::{Bytes, Path},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    answer_form::{self, AnswerForm, Draft},
    exercise,
};
use crate::{
    clock,
    practice::{
        self, free,
        quizzes::{self, Quiz},
    },
    web::{
        access::Visit,
        error::{Error, Result},
        forms::{Posted, parse, redirect},
        limits::Rate,
        views::assignments::time_left,
    },
};

const TEMPLATE: &str = "practice/quiz-question.html";

#[derive(Deserialize)]
pub struct Options {
    #[serde(default)]
    timed: bool,
}

#[derive(Deserialize)]
struct Place {
    /// From 1.
    number: usize,
}

pub async fn start(visitor: Visit, options: Posted<Options>) -> Result<HttpResponse> {
    (0..quizzes::QUESTIONS).try_for_each(|_| visitor.limit(Rate::Practice))?;
    let (own, _) = free::own_progress(visitor.database(), visitor.user_id()).await?;
    let quiz = quizzes::start(
        &visitor.site.grader,
        visitor.user_or_guest().await?,
        &own.mastery,
        options.timed,
    )
    .await?;
    Ok(redirect(&format!("/quizzes/{quiz}")))
}

fn frame(quiz: &Quiz, index: usize) -> Value {
    json!({ "number": index + 1, "count": quiz.problems.len(), "left": quiz.timed.then(|| time_left(quiz.ends_at - clock::now())) })
}

pub async fn show(visitor: Visit, id: Path<i64>, request: HttpRequest) -> Result<HttpResponse> {
    let quiz = Quiz::find(visitor.database(), visitor.user_id(), *id).await?;
    if let Some(index) = quiz.current() {
        let revision = practice::find(visitor.database(), &quiz.problems[index].exercise).await?;
        let mut values =
            answer_form::values(&visitor, &revision, Draft::in_address(&request)).await?;
        values["frame"] = frame(&quiz, index);
        return visitor.page(TEMPLATE, values);
    }
    let row = |problem: &quizzes::Problem| {
        let (attempt, correct) = problem.answer.unzip();
        json!({ "concept": problem.concept, "attempt": attempt, "correct": correct })
    };
    let right = quiz
        .problems
        .iter()
        .filter(|problem| matches!(problem.answer, Some((_, true))))
        .count();
    let values = json!({ "problems": quiz.problems.iter().map(row).collect::<Value>(), "right": right, "weak": quiz.weak_concepts() });
    visitor.page("practice/quiz-result.html", values)
}

pub async fn submit(visitor: Visit, id: Path<i64>, body: Bytes) -> Result<HttpResponse> {
    let quiz = Quiz::find(visitor.database(), visitor.user_id(), *id).await?;
    let (form, index) = (
        AnswerForm::parse(&body)?,
        parse::<Place>(&body)?.number.wrapping_sub(1),
    );
    let revision = practice::find(
        visitor.database(),
        &quiz.problems.get(index).ok_or(Error::NOT_FOUND)?.exercise,
    )
    .await?;
    let outcome = if form.is_move {
        Ok(form.back_with_draft(&visitor))
    } else {
        exercise::record(&visitor, &revision, &form)
            .await
            .map(|_| Some(redirect(&visitor.path)))
    };
    form.respond(&visitor, outcome, &revision, TEMPLATE, frame(&quiz, index))
        .await
}
