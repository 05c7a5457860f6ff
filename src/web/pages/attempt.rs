//! The result of an attempt, with hints in stages if it was wrong.

use std::collections::BTreeMap;

use actix_web::{
    HttpResponse,
    web::{Path, Query},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::reopened::Reopened;
use crate::{
    course::Kind,
    engine::{Queue, teaching::Analysis},
    grading::{
        self,
        kinds::{self, Context},
    },
    practice,
    progress::percent,
    web::{
        access::Visit,
        error::Result,
        forms::{Posted, redirect},
        views::{self, Voice, feedback, orders},
    },
};

/// The hints are: how many lines each queue prints, each line's queue, and the full answer.
const FULL_ANSWER: u8 = 3;

/// Lines by queue, in alphabetical order so that their real order stays hidden.
fn lines_by_queue(analysis: &Analysis, voice: Voice) -> Value {
    let mut by_queue: BTreeMap<Queue, Vec<String>> = BTreeMap::new();
    for (line, queue) in analysis
        .outcomes
        .iter()
        .take(1)
        .flat_map(|outcome| outcome.order.graded().zip(&outcome.queues))
    {
        by_queue.entry(*queue).or_default().push(voice.line(line));
    }
    by_queue.values_mut().for_each(|lines| lines.sort());
    by_queue
        .into_iter()
        .map(|(queue, lines)| json!({ "queue": queue, "lines": lines }))
        .collect()
}

#[derive(Deserialize)]
pub struct Options {
    hint: Option<u8>,
}

pub async fn show(visitor: Visit, id: Path<i64>, options: Query<Options>) -> Result<HttpResponse> {
    let reopened = Reopened::find(&visitor, *id).await?;
    let Reopened {
        attempt,
        revision,
        key,
        is_own,
        ..
    } = &reopened;
    let (exercise, catalog, lang) = (&revision.exercise, &visitor.catalog, visitor.lang);
    let voice = Voice {
        lang,
        wording: &exercise.sample.wording,
    };
    let (kind, context) = (
        kinds::of(exercise),
        Context {
            exercise,
            key,
            lang,
        },
    );
    let asked_for = options
        .hint
        .filter(|_| reopened.may_see_answer())
        .unwrap_or_default();
    let hint = if attempt.correct || !is_own {
        FULL_ANSWER
    } else {
        asked_for.min(FULL_ANSWER)
    };
    if reopened.may_see_answer() && (hint > 0 || reopened.holds.counts_feedback_as_reveal()) {
        reopened.disclose(&visitor).await?;
    }
    // Queues say nothing about time, and the reason for a time gives it away: so that is the one hint.
    let is_timing = matches!(exercise.kind, Kind::Timing { .. });
    let mut shown_feedback = attempt.feedback.0.clone();
    if is_timing && hint < FULL_ANSWER {
        shown_feedback.reasons.truncate(1);
    }
    let steps = format!("/attempts/{}/steps", attempt.id);
    let own = reopened.own_order().filter(|_| attempt.correct);
    let solved_variant = kind.solved_variant(&context).filter(|variant| {
        hint == FULL_ANSWER && !attempt.correct && *variant != attempt.feedback.variant
    });
    let next = catalog
        .exercises()
        .skip_while(|other| other.exercise.id != exercise.id)
        .nth(1);
    let next_lesson = next
        .filter(|next| next.exercise.lesson != exercise.lesson)
        .and_then(|next| catalog.lesson_of(&next.exercise));
    let own_lines = if attempt.lang == lang {
        attempt.response.lines.clone()
    } else {
        voice.wording.reword_all(&attempt.response.lines, lang)
    };

    let is_open = *is_own
        && (catalog.exercise(&exercise.id).is_some()
            || (practice::is_generated(&exercise.id) && !exercise.private));
    let values = json!({
        "exercise": views::exercise_heading(catalog, revision, lang),
        "program": views::program(&reopened.sample().in_language(lang)),
        "question": kind.question(&context),
        "response": { "lines": own_lines, "ending": attempt.response.exit_code, "choices": attempt.response.choices, "time": attempt.response.time, "is_bare_time": !attempt.response.time.contains(char::is_alphabetic) },
        "attempt": { "id": attempt.id, "correct": attempt.correct, "percent": percent(attempt.score), "is_own": is_own, "is_regraded": attempt.regraded_by.is_some() },
        "feedback": feedback::for_page(catalog, &shown_feedback, voice),
        "hint": hint,
        "next_hint": if is_timing { FULL_ANSWER } else { hint + 1 },
        "by_queue": reopened.analysis().filter(|_| (1..FULL_ANSWER).contains(&hint)).map(|analysis| lines_by_queue(analysis, voice)),
        "orders": reopened.analysis().filter(|_| hint == FULL_ANSWER).map(|analysis| orders::all(analysis, own, &steps, voice)),
        "solution": solved_variant.map(|variant| views::program(&grading::variant(exercise, variant).in_language(lang))),
        "explanation": (hint == FULL_ANSWER).then(|| views::prose(&exercise.explanation, lang)),
        "steps": reopened.analysis().filter(|_| reopened.may_see_answer()).map(|_| &steps),
        "is_guarded": !reopened.may_see_answer(),
        "assignment": reopened.assignment(),
        "concept": revision.concept,
        "retry": is_open.then(|| reopened.retry().address(&format!("/exercises/{}", exercise.id))),
        "next": next.map(|next| views::exercise_link(next, lang)),
        "next_lesson": next_lesson.map(|entry| views::lesson_link(entry, lang)),
    });
    visitor.page("attempt.html", values)
}

/// Gives up the remaining tries at an assignment's question for a look at its answer.
pub async fn reveal(visitor: Visit, id: Path<i64>, _: Posted) -> Result<HttpResponse> {
    let Reopened { attempt, holds, .. } = Reopened::find(&visitor, *id).await?;
    holds.check_may_give_up(attempt.question_id)?;
    holds
        .note_reveal(&visitor.site.grader, &visitor.catalog)
        .await?;
    Ok(redirect(&format!("/attempts/{id}?hint={FULL_ANSWER}#hint")))
}
