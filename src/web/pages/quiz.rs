//! The mixed quiz: one question at a time, and the verdicts at its end.

use actix_web::{HttpResponse, web::Path};
use serde::{Deserialize, Serialize};

use super::answer_form::{self, AnswerForm};
use crate::{
    answering::quizzes::{self, ProblemResult, QuizQuestion, QuizState},
    engine::teaching::Concept,
    ids::QuizId,
    web::{
        error::Result,
        forms::{Form, Outcome},
        roles::Anyone,
        views::widgets::Countdown,
        visitor::Visitor,
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct NewQuiz {
    timed: bool,
}

#[derive(Serialize)]
struct Frame {
    number: usize,
    count: usize,
    left: Option<Countdown>,
}

#[derive(Serialize)]
struct ResultPage {
    right: usize,
    weak: Vec<Concept>,
    problems: Vec<ProblemResult>,
}

pub async fn start(visitor: Anyone, form: Form) -> Result<Outcome> {
    let NewQuiz { timed } = form.fields()?;
    let quiz = quizzes::start(visitor.site(), &visitor.caller, timed).await?;
    Ok(Outcome::go_to(format!("/quizzes/{quiz}")))
}

pub async fn show(visitor: Anyone, id: Path<QuizId>) -> Result<HttpResponse> {
    match quizzes::open(visitor.site(), &visitor.caller, *id).await? {
        QuizState::Asking(question) => show_question(&visitor, question),
        QuizState::Finished(problems) => {
            let right = problems
                .iter()
                .filter(|problem| problem.correct == Some(true))
                .count();
            let page = ResultPage {
                right,
                weak: quizzes::weak_concepts(&problems),
                problems,
            };
            visitor.render("practice/quiz-result.html", &page)
        }
    }
}

fn show_question(
    visitor: &Visitor,
    QuizQuestion {
        asked,
        number,
        count,
        ends_at,
    }: QuizQuestion,
) -> Result<HttpResponse> {
    // All questions have one address, so a form that comes back may be an earlier one's.
    let is_earlier = AnswerForm::returned(visitor).is_some_and(|form| form.hidden.number != number);
    let fields = if is_earlier {
        None
    } else {
        answer_form::brought_answer(visitor)
    };
    let frame = Frame {
        number,
        count,
        left: ends_at.map(|end| Countdown::of(end - visitor.now)),
    };
    answer_form::render(
        visitor,
        "practice/quiz-question.html",
        asked,
        fields.unwrap_or_default(),
        frame,
    )
}

pub async fn send(visitor: Anyone, id: Path<QuizId>, form: Form) -> Result<Outcome> {
    let form = AnswerForm::read(&form)?;
    if !form.is_submitted() {
        return Ok(form.back_to_page(&visitor));
    }
    quizzes::answer(
        visitor.site(),
        &visitor.caller,
        *id,
        form.hidden.number,
        &form.submission(),
    )
    .await?;
    Ok(Outcome::go_to(visitor.path()))
}
