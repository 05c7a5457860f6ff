//! The result of an attempt, with hints in stages if it was wrong.

use std::{collections::BTreeMap, sync::Arc};

use actix_web::{
    HttpResponse,
    web::{Path, Query},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::answer_form::Draft;
use crate::{
    classes::{
        self,
        holds::{Access, Holds},
    },
    course::{Kind, Sample, store::Revision},
    engine::{Answer, Queue, grade, teaching::Analysis},
    grading::{
        self, Key,
        attempts::{self, Attempt},
        kinds::{self, Context},
    },
    practice,
    progress::percent,
    web::{
        access::Visit,
        error::{Error, Result},
        forms::{Posted, redirect},
        views::{self, Voice, feedback, orders},
        visitor::Visitor,
    },
};

/// The hints are: how many lines each queue prints, each line's queue, and the full answer.
const FULL_ANSWER: u8 = 3;

/// The visitor's own attempt or one of their learners', with what it was an attempt at.
pub struct Reopened {
    pub attempt: Attempt,
    pub revision: Arc<Revision>,
    pub key: Arc<Key>,
    is_own: bool,
    holds: Holds,
    access: Access,
}

impl Reopened {
    /// Fails while its feedback is withheld.
    pub async fn find(visitor: &Visitor, id: i64) -> Result<Self> {
        let (database, user) = (visitor.database(), visitor.user.as_ref().ok_or(Error::NOT_FOUND)?);
        let attempt = attempts::find(database, id).await?;
        let is_own = attempt.user_id == user.id;
        if !is_own && !classes::teaches(database, user, attempt.user_id).await? {
            return Err(Error::NOT_FOUND);
        }
        let holds =
            Holds::on(database, (is_own && user.login.is_some()).then_some(user.id), &attempt.exercise_id).await?;
        let access = holds.access(&attempt.exercise_id, attempt.question_id)?;
        let revision = visitor.catalog.revision(database, &attempt.exercise_id, attempt.graded_by()).await?;
        Ok(Self { key: visitor.site.grader.key(&revision).await?, attempt, revision, is_own, holds, access })
    }

    /// In a running assignment, the answer is shown only to someone who gave it or has given up their tries.
    fn may_see_answer(&self) -> bool {
        self.access == Access::Whole || self.attempt.correct
    }

    /// Called before a hint, the answer or the stepper is shown.
    pub async fn disclose(&self, visitor: &Visitor) -> Result<()> {
        match self.access {
            Access::Whole => Ok(self.holds.note_reveal(&visitor.site.grader, &visitor.catalog).await?),
            Access::Verdict => {
                Ok(crate::error::require(self.attempt.correct, crate::error::Error::Forbidden("answer-guarded"))?)
            }
        }
    }

    /// The way back into the attempt's assignment.
    fn assignment(&self) -> Value {
        let Some(hold) = self.holds.of_question(self.attempt.question_id).filter(|hold| hold.is_member) else {
            return Value::Null;
        };
        json!({
            "id": hold.assignment_id,
            "title": hold.title,
            "question": hold.question_id,
            "can_retry": hold.is_running && hold.tries_left() > 0,
            "tries_left": hold.most_tries.map(|_| hold.tries_left()),
            "next": hold.next_question.filter(|_| hold.is_running),
        })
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
    let Reopened { attempt, revision, key, is_own, .. } = &reopened;
    let (exercise, catalog, lang) = (&revision.exercise, &visitor.catalog, visitor.lang);
    let voice = Voice { lang, wording: &exercise.sample.wording };
    let (kind, context) = (kinds::of(exercise), Context { exercise, key, lang });
    let asked_for = options.hint.filter(|_| reopened.may_see_answer()).unwrap_or_default();
    let hint = if attempt.correct || !is_own { FULL_ANSWER } else { asked_for.min(FULL_ANSWER) };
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
    let solved_variant = kind
        .solved_variant(&context)
        .filter(|variant| hint == FULL_ANSWER && !attempt.correct && *variant != attempt.feedback.variant);
    let next = catalog.exercises().skip_while(|other| other.exercise.id != exercise.id).nth(1);
    let next_lesson =
        next.filter(|next| next.exercise.lesson != exercise.lesson).and_then(|next| catalog.lesson_of(&next.exercise));
    let own_lines = if attempt.lang == lang {
        attempt.response.lines.clone()
    } else {
        voice.wording.reword_all(&attempt.response.lines, lang)
    };

    let is_open = *is_own
        && (catalog.exercise(&exercise.id).is_some() || (practice::is_generated(&exercise.id) && !exercise.private));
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
    holds.note_reveal(&visitor.site.grader, &visitor.catalog).await?;
    Ok(redirect(&format!("/attempts/{id}?hint={FULL_ANSWER}#hint")))
}
