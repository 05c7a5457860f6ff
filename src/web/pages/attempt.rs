//! The result of an attempt, with hints in stages if it was wrong.

use std::{collections::BTreeMap, sync::Arc};

use actix_web::{
    HttpResponse,
    web::{Path, Query},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::exercise::{Draft, heading};
use crate::{
    course::{Kind, Sample, store::Revision},
    engine::{Answer, Queue, grade, teaching::Analysis},
    grading::{
        self, Key,
        attempts::{self, Attempt},
        kinds::{self, Context},
    },
    web::{
        error::{Error, Result},
        views::{self, Voice, feedback, orders},
        visitor::{Visit, Visitor},
    },
};

/// The hints are: how many lines each queue prints, each line's queue, and the full answer.
const FULL_ANSWER: u8 = 3;

/// One of the visitor's own attempts, with what it was an attempt at.
pub struct Reopened {
    pub attempt: Attempt,
    pub revision: Arc<Revision>,
    pub key: Arc<Key>,
}

impl Reopened {
    pub async fn find(visitor: &Visitor, id: i64) -> Result<Self> {
        let site = &visitor.site;
        let attempt = attempts::find(&site.database, visitor.user_id().ok_or(Error::NOT_FOUND)?, id)
            .await?
            .ok_or(Error::NOT_FOUND)?;
        let revision = site.catalog.revision(&site.database, &attempt.exercise_id, attempt.revision_id).await?;
        Ok(Self { key: site.grader.key(&revision).await?, attempt, revision })
    }

    /// The program as the learner saw or made it.
    pub fn sample(&self) -> Sample {
        grading::variant(&self.revision.exercise, self.attempt.feedback.variant)
    }

    pub fn analysis(&self) -> Option<&Analysis> {
        self.key.variant(self.attempt.feedback.variant).ok()
    }

    /// The valid order that is nearest to the learner's lines, or that refutes their repair.
    pub fn own_order(&self) -> Option<usize> {
        let (orders, response) = (self.analysis()?.orders(), &self.attempt.response);
        if let Some(counter_example) = &self.attempt.feedback.counter_example {
            return orders.clone().position(|order| order == counter_example);
        }
        let answer = Answer {
            lines: self.revision.exercise.sample.wording.all_for_engine(&response.lines),
            exit_code: response.exit_code,
        };
        let nearness = orders
            .map(|order| grade([order], &answer))
            .map(|grade| (grade.first_wrong.unwrap_or(usize::MAX), (grade.score * 1e6) as u32));
        nearness
            .enumerate()
            .max_by_key(|(index, nearness)| (*nearness, std::cmp::Reverse(*index)))
            .map(|(index, _)| index)
            .filter(|_| !response.lines.is_empty())
    }

    /// Trying again starts from the part that was right.
    fn retry(&self) -> Draft {
        let (response, feedback) = (&self.attempt.response, &self.attempt.feedback);
        let valid = response.lines[..feedback.first_wrong.unwrap_or_default().min(response.lines.len())].to_vec();
        match self.revision.exercise.kind {
            _ if self.attempt.correct => Draft::default(),
            Kind::Order { .. } => Draft { line: valid, ..Draft::default() },
            Kind::Type {} => Draft { text: response.lines.join("\n"), ending: response.exit_code, ..Draft::default() },
            Kind::Select {} | Kind::Queues {} | Kind::Fix { .. } => {
                Draft { choice: response.choices.clone(), ..Draft::default() }
            }
            Kind::Race { .. } | Kind::Timing { .. } => Draft::default(),
        }
    }
}

/// Lines by queue, in alphabetical order so that their real order stays hidden.
fn lines_by_queue(analysis: &Analysis, voice: Voice) -> Value {
    let mut by_queue: BTreeMap<Queue, Vec<String>> = BTreeMap::new();
    for (line, queue) in
        analysis.outcomes.iter().take(1).flat_map(|outcome| outcome.order.graded().zip(&outcome.queues))
    {
        by_queue.entry(*queue).or_default().push(voice.line(line));
    }
    by_queue.values_mut().for_each(|lines| lines.sort());
    by_queue.into_iter().map(|(queue, lines)| json!({ "queue": queue, "lines": lines })).collect()
}

#[derive(Deserialize)]
pub struct Options {
    hint: Option<u8>,
}

pub async fn show(visitor: Visit, id: Path<i64>, options: Query<Options>) -> Result<HttpResponse> {
    let reopened = Reopened::find(&visitor, *id).await?;
    let Reopened { attempt, revision, key } = &reopened;
    let (exercise, catalog, lang) = (&revision.exercise, &visitor.site.catalog, visitor.lang);
    let voice = Voice { lang, wording: &exercise.sample.wording };
    let (kind, context) = (kinds::of(exercise), Context { exercise, key, lang });
    let hint = if attempt.correct { FULL_ANSWER } else { options.hint.unwrap_or_default().min(FULL_ANSWER) };
    // Queues say nothing about time, and the reason for a time gives it away: so that is the one hint.
    let is_timing = matches!(exercise.kind, Kind::Timing { .. });
    let mut shown_feedback = attempt.feedback.0.clone();
    if is_timing && hint < FULL_ANSWER {
        shown_feedback.reasons.truncate(1);
    }
    let steps = format!("/attempts/{}/steps", attempt.id);
    let own = reopened.own_order().filter(|_| attempt.correct);
    let solved_variant = kind
        .solved_variant(&context)
        .filter(|variant| hint == FULL_ANSWER && !attempt.correct && *variant != attempt.feedback.variant);
    let next = catalog.exercises().skip_while(|other| other.exercise.id != exercise.id).nth(1);
    let next_lesson = next
        .filter(|next| next.exercise.lesson != exercise.lesson)
        .and_then(|next| catalog.lesson(&next.exercise.lesson));
    let own_lines = if attempt.lang == lang {
        attempt.response.lines.clone()
    } else {
        voice.wording.reword_all(&attempt.response.lines, lang)
    };

    let values = json!({
        "exercise": heading(&visitor, revision),
        "program": views::program(&reopened.sample().in_language(lang)),
        "question": kind.question(&context),
        "response": { "lines": own_lines, "ending": attempt.response.exit_code, "choices": attempt.response.choices, "time": attempt.response.time, "is_bare_time": !attempt.response.time.contains(char::is_alphabetic) },
        "attempt": { "id": attempt.id, "correct": attempt.correct, "percent": views::percent(attempt.score) },
        "feedback": feedback::for_page(catalog, &shown_feedback, voice),
        "hint": hint,
        "next_hint": if is_timing { FULL_ANSWER } else { hint + 1 },
        "by_queue": reopened.analysis().filter(|_| (1..FULL_ANSWER).contains(&hint)).map(|analysis| lines_by_queue(analysis, voice)),
        "orders": reopened.analysis().filter(|_| hint == FULL_ANSWER).map(|analysis| orders::all(analysis, own, &steps, voice)),
        "solution": solved_variant.map(|variant| views::program(&grading::variant(exercise, variant).in_language(lang))),
        "explanation": (hint == FULL_ANSWER).then(|| views::prose(&exercise.explanation, lang)),
        "steps": reopened.analysis().map(|_| &steps),
        "retry": catalog.exercise(&exercise.id).map(|_| reopened.retry().address(&exercise.id)),
        "next": next.map(|next| views::exercise_link(next, lang)),
        "next_lesson": next_lesson.map(|entry| views::lesson_link(entry, lang)),
    });
    visitor.page("attempt.html", values)
}
