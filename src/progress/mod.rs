//! Where a learner stands: a fold over their attempts, in the order in which they were made.

mod checkpoints;
pub mod folding;
mod mastery;
mod next;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use mastery::{Mastery, MisconceptionRecord, Skill};
pub use next::{Reason, Step};

use crate::{
    clock::{self, HOUR, Time},
    engine::teaching::Concept,
    grading::percent,
    ids::{AttemptId, ExerciseId},
};

/// How many days of activity are kept.
pub const ACTIVITY_DAYS: i64 = 28;
/// This many wrong answers to one exercise or variant, or missed first tries in a row, mean being stuck.
const STUCK_AFTER: u32 = 3;

/// What one attempt tells about its learner.
pub struct Evidence {
    pub attempt: AttemptId,
    pub at: Time,
    pub exercise: ExerciseId,
    pub concept: Option<Concept>,
    pub correct: bool,
    pub score: f64,
    pub in_assignment: bool,
    /// Set for the learner's first attempt at the problem, which alone bears on mastery.
    pub first_try: Option<FirstTry>,
}

#[derive(Default)]
pub struct FirstTry {
    /// Whether the kind of question has so few answers that a guess is often right.
    pub is_guessable: bool,
    pub misconceptions: Vec<String>,
    pub refuted: Vec<String>,
}

/// How a learner has done at one exercise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExerciseRecord {
    pub attempts: u32,
    pub solved: bool,
    pub best_percent: u8,
    pub solved_at_once: bool,
}

/// How a learner has done at one personal variant.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct VariantRecord {
    concept: Concept,
    attempts: u32,
    solved: bool,
}

/// A number of answers, and how many of them were right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Count {
    pub all: u32,
    pub right: u32,
}

impl Count {
    pub fn one(correct: bool) -> Self {
        Self {
            all: 1,
            right: correct.into(),
        }
    }
}

impl std::ops::AddAssign for Count {
    fn add_assign(&mut self, other: Self) {
        self.all += other.all;
        self.right += other.right;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    last_attempt: Option<AttemptId>,
    pub last_at: Option<Time>,
    pub attempts: u32,
    /// The course's exercises. Practice problems count only towards mastery.
    pub exercises: BTreeMap<ExerciseId, ExerciseRecord>,
    last_exercise: Option<ExerciseId>,
    variants: BTreeMap<ExerciseId, VariantRecord>,
    pub mastery: Mastery,
    /// Recent attempts by the hour, so that days can be cut in any time zone.
    pub activity: BTreeMap<Time, Count>,
    misses_in_a_row: u32,
}

/// Why an instructor sees a learner as stuck.
pub enum Stuck<'a> {
    OnExercise {
        exercise: &'a ExerciseId,
        attempts: u32,
    },
    OnVariant {
        concept: Concept,
        attempts: u32,
    },
    MissingInARow(u32),
}

impl Progress {
    /// Takes in the learner's next attempt.
    pub fn take(&mut self, evidence: Evidence) {
        self.last_attempt = Some(evidence.attempt);
        self.last_at = Some(evidence.at);
        self.attempts += 1;
        self.note_activity(evidence.at, evidence.correct);
        if let Some(first_try) = &evidence.first_try {
            self.misses_in_a_row = if evidence.correct {
                0
            } else {
                self.misses_in_a_row + 1
            };
            self.mastery.take(&evidence, first_try);
        }
        if !evidence.exercise.is_generated() {
            self.note_exercise(evidence);
        } else if evidence.in_assignment {
            self.note_variant(evidence);
        }
    }

    fn note_activity(&mut self, at: Time, correct: bool) {
        *self.activity.entry(at.rounded_down(HOUR)).or_default() += Count::one(correct);
        let oldest = at - clock::days(ACTIVITY_DAYS + 1);
        while self
            .activity
            .first_key_value()
            .is_some_and(|(hour, _)| *hour < oldest)
        {
            self.activity.pop_first();
        }
    }

    fn note_exercise(&mut self, evidence: Evidence) {
        let record = self.exercises.entry(evidence.exercise.clone()).or_default();
        record.attempts += 1;
        record.solved |= evidence.correct;
        record.solved_at_once |= evidence.correct && evidence.first_try.is_some();
        record.best_percent = record.best_percent.max(percent(evidence.score));
        self.last_exercise = Some(evidence.exercise);
    }

    fn note_variant(&mut self, evidence: Evidence) {
        let Some(concept) = evidence.concept else {
            return;
        };
        let untried = VariantRecord {
            concept,
            attempts: 0,
            solved: false,
        };
        let record = self.variants.entry(evidence.exercise).or_insert(untried);
        record.attempts += 1;
        record.solved |= evidence.correct;
    }

    pub fn record(&self, exercise: &str) -> ExerciseRecord {
        self.exercises.get(exercise).copied().unwrap_or_default()
    }

    pub fn stuck(&self) -> Option<Stuck<'_>> {
        let misses = self.misses_in_a_row;
        self.stuck_on_exercise()
            .or_else(|| self.stuck_on_variant())
            .or((misses >= STUCK_AFTER).then_some(Stuck::MissingInARow(misses)))
    }

    fn stuck_on_exercise(&self) -> Option<Stuck<'_>> {
        let unsolved = self.exercises.iter().filter(|(_, record)| !record.solved);
        let (exercise, record) = unsolved.max_by_key(|(_, record)| record.attempts)?;
        (record.attempts >= STUCK_AFTER).then_some(Stuck::OnExercise {
            exercise,
            attempts: record.attempts,
        })
    }

    fn stuck_on_variant(&self) -> Option<Stuck<'_>> {
        // A variant cannot be solved after its assignment, so mastering its concept settles it too.
        let is_open =
            |record: &&VariantRecord| !record.solved && !self.mastery.has_mastered(record.concept);
        let open = self.variants.values().filter(is_open);
        let record = open.max_by_key(|record| record.attempts)?;
        (record.attempts >= STUCK_AFTER).then_some(Stuck::OnVariant {
            concept: record.concept,
            attempts: record.attempts,
        })
    }
}
