//! The result of an attempt, with hints in stages if it was wrong.

use actix_web::{HttpResponse, web::Path};
use serde::{Deserialize, Serialize};

use super::answer_form;
use crate::{
    answering::{
        marks::MarkBreakdown,
        reviews::{self, Hint, Review, WayBack},
    },
    course::{Exercise, KindName, catalog::Catalog},
    engine::{Queue, teaching::Concept},
    grading::{QuestionContent, Response, percent},
    i18n::Lang,
    ids::AttemptId,
    web::{
        error::Result,
        forms::{Confirmation, Form, Outcome},
        local_address::LocalAddress,
        roles::Anyone,
        views::{
            Translator,
            course::{Code, ExerciseHeading, ExerciseLink, LessonLink, Prose, prose},
            feedback::FeedbackView,
            orders::Orders,
            workspace::AnswerFields,
        },
    },
};

#[derive(Serialize)]
struct AttemptPage<'a> {
    exercise: ExerciseHeading,
    concept: Concept,
    program: Code,
    question: &'a QuestionContent,
    response: GivenAnswer<'a>,
    attempt: AttemptView,
    feedback: FeedbackView,
    hint: Hint,
    next_hint: Hint,
    is_guarded: bool,
    by_queue: Option<Vec<QueueLines>>,
    orders: Option<Orders>,
    solution: Option<Code>,
    explanation: Option<Prose>,
    steps: Option<&'a str>,
    assignment: Option<&'a WayBack>,
    mark: Option<&'a MarkBreakdown>,
    retry: Option<LocalAddress>,
    #[serde(flatten)]
    onward: Onward,
}

#[derive(Serialize)]
struct AttemptView {
    id: AttemptId,
    correct: bool,
    percent: u8,
    is_own: bool,
    is_regraded: bool,
}

#[derive(Serialize)]
struct GivenAnswer<'a> {
    lines: Vec<String>,
    ending: Option<u8>,
    choices: &'a [String],
    time: &'a str,
    /// Whether the time was typed without a unit.
    is_bare_time: bool,
}

#[derive(Serialize)]
struct QueueLines {
    queue: Queue,
    lines: Vec<String>,
}

/// What follows an exercise in the course.
#[derive(Serialize)]
struct Onward {
    next: Option<ExerciseLink>,
    /// Set if the next exercise is in another lesson.
    next_lesson: Option<LessonLink>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct HintQuery {
    hint: Hint,
}

impl<'a> GivenAnswer<'a> {
    fn of(review: &'a Review, lang: Lang) -> Self {
        let Response {
            lines,
            exit_code,
            choices,
            time,
        } = &review.response;
        let wording = &review.revision.exercise.sample.wording;
        Self {
            lines: if review.lang == lang {
                lines.clone()
            } else {
                wording.reword_all(lines, lang)
            },
            ending: *exit_code,
            choices,
            time,
            is_bare_time: !time.contains(char::is_alphabetic),
        }
    }
}

impl Onward {
    fn from(catalog: &Catalog, exercise: &Exercise, lang: Lang) -> Self {
        let all = catalog
            .public_exercises()
            .map(|revision| &revision.exercise);
        let next = all.skip_while(|other| other.id != exercise.id).nth(1);
        let next_lesson = next
            .filter(|next| next.lesson != exercise.lesson)
            .and_then(|next| catalog.lesson_of(next));
        Self {
            next: next.map(|next| ExerciseLink::of(next, lang)),
            next_lesson: next_lesson.map(|entry| LessonLink::of(entry, lang)),
        }
    }
}

/// Each queue's lines in alphabetical order, so that their real order stays hidden.
fn lines_by_queue(review: &Review, translator: Translator) -> Option<Vec<QueueLines>> {
    let group = |(queue, lines): (&Queue, &Vec<String>)| {
        let mut lines: Vec<String> = lines.iter().map(|line| translator.line(line)).collect();
        lines.sort();
        QueueLines {
            queue: *queue,
            lines,
        }
    };
    Some(review.lines_by_queue.as_ref()?.iter().map(group).collect())
}

/// What trying again starts from: as much of a wrong answer as is worth keeping.
fn retry_fields(
    Review {
        response,
        verdict,
        revision,
        ..
    }: &Review,
) -> AnswerFields {
    let kind = revision.exercise.kind.name();
    let kept = match kind {
        _ if verdict.correct => Response::default(),
        KindName::Order => {
            let right_lines = response
                .lines
                .iter()
                .take(verdict.feedback.first_wrong.unwrap_or_default());
            Response {
                lines: right_lines.cloned().collect(),
                ..Response::default()
            }
        }
        KindName::Type | KindName::Select | KindName::Queues | KindName::Fix => response.clone(),
        KindName::Race | KindName::Timing => Response::default(),
    };
    AnswerFields::of(kept, kind)
}

pub async fn show(visitor: Anyone, id: Path<AttemptId>) -> Result<HttpResponse> {
    let asked_for = visitor.query::<HintQuery>()?.hint;
    let review = reviews::review(visitor.site(), &visitor.caller, *id, asked_for).await?;
    let lang = visitor.lang;
    let exercise = &review.revision.exercise;
    let translator = Translator {
        lang,
        wording: &exercise.sample.wording,
    };
    let steps = format!("/attempts/{id}/steps");
    let orders = review.orders.as_ref().map(|orders| {
        let own = if review.verdict.correct {
            orders.own
        } else {
            None
        };
        Orders::of_solution(&orders.solution, own, steps.clone(), lang)
    });
    let retry = || {
        answer_form::address_with(
            &format!("/exercises/{}", exercise.id),
            &retry_fields(&review),
        )
    };
    let page = AttemptPage {
        exercise: ExerciseHeading::of(&visitor.catalog, exercise, lang),
        concept: review.revision.concept,
        program: Code::of(review.sample.in_language(lang)),
        question: &review.question,
        response: GivenAnswer::of(&review, lang),
        attempt: AttemptView {
            id: *id,
            correct: review.verdict.correct,
            percent: percent(review.verdict.score),
            is_own: review.is_own,
            is_regraded: review.is_regraded,
        },
        feedback: FeedbackView::of(&visitor.catalog, &review.verdict.feedback, translator),
        hint: review.hint,
        next_hint: review.next_hint,
        is_guarded: review.is_guarded,
        by_queue: lines_by_queue(&review, translator),
        orders,
        solution: review
            .solved_sample
            .as_ref()
            .map(|sample| Code::of(sample.in_language(lang))),
        explanation: if review.hint == Hint::Solution {
            prose(&exercise.explanation, lang)
        } else {
            None
        },
        steps: review.has_steps.then_some(&steps),
        assignment: review.assignment.as_ref(),
        mark: review.mark.as_ref(),
        retry: review.can_answer_again.then(retry),
        onward: Onward::from(&visitor.catalog, exercise, lang),
    };
    visitor.render("attempt.html", &page)
}

/// Gives up the remaining tries at an assignment's question, for a look at its answer.
pub async fn give_up(visitor: Anyone, id: Path<AttemptId>, form: Form) -> Result<Outcome> {
    if reviews::cost_of_giving_up(visitor.site(), &visitor.caller, *id).await? > 0 {
        form.confirm(Confirmation::GiveUp)?;
    }
    reviews::give_up(visitor.site(), &visitor.caller, *id).await?;
    Ok(Outcome::go_to(format!(
        "/attempts/{id}?hint={}#hint",
        u8::from(Hint::Solution)
    )))
}
