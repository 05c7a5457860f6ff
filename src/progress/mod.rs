//! Where a learner stands: a fold over their attempts, in the order in which they were made.

mod checkpoints;
mod mastery;
mod next;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use checkpoints::Withheld;
pub use mastery::{Belief, Mastery, Skill};
pub use next::{Reason, Step};

use crate::{
    clock::{DAY, HOUR},
    engine::teaching::Concept,
    practice,
};

pub const ACTIVITY_DAYS: i64 = 28;
/// This many wrong answers to one exercise, or missed first tries in a row.
const STUCK_AFTER: u32 = 3;

/// What an attempt tells.
pub struct Evidence {
    pub attempt: i64,
    pub at: i64,
    pub exercise: String,
    pub concept: Option<Concept>,
    pub correct: bool,
    pub score: f64,
    /// Set for the learner's first attempt at the problem, which alone bears on mastery.
    pub first_try: Option<FirstTry>,
}

#[derive(Default)]
pub struct FirstTry {
    /// The kind of question has so few answers that a guess is often right.
    pub is_guessable: bool,
    pub misconceptions: Vec<String>,
    pub refuted: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub attempts: u32,
    pub solved: bool,
    pub best_percent: u8,
    pub first_try: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    last_attempt: i64,
    pub last_at: Option<i64>,
    pub attempts: u32,
    /// The course's exercises. Practice problems count only towards mastery.
    pub exercises: BTreeMap<String, Standing>,
    last_exercise: Option<String>,
    pub mastery: Mastery,
    /// Attempts and right ones by the hour in which they were made, so that days can be cut in any time zone.
    pub activity: BTreeMap<i64, (u32, u32)>,
    misses_in_a_row: u32,
}

pub enum Stuck<'a> {
    On(&'a str, u32),
    Missing(u32),
}

/// Never 100 for an answer with a mistake.
pub fn percent(score: f64) -> u8 {
    if score >= 1.0 {
        100
    } else {
        ((score * 100.0).round() as u8).min(99)
    }
}

impl Progress {
    pub fn take(&mut self, evidence: Evidence) {
        let Evidence {
            attempt,
            at,
            exercise,
            concept,
            correct,
            score,
            first_try,
        } = evidence;
        (self.last_attempt, self.last_at, self.attempts) = (attempt, Some(at), self.attempts + 1);

        let hour = self.activity.entry(at - at.rem_euclid(HOUR)).or_default();
        *hour = (hour.0 + 1, hour.1 + u32::from(correct));
        while self
            .activity
            .first_key_value()
            .is_some_and(|(hour, _)| *hour < at - (ACTIVITY_DAYS + 1) * DAY)
        {
            self.activity.pop_first();
        }
        let is_practice = practice::is_generated(&exercise);
        if let Some(first_try) = &first_try {
            self.misses_in_a_row = if correct { 0 } else { self.misses_in_a_row + 1 };
            self.mastery
                .take(concept, correct, first_try, at, is_practice);
        }
        if !is_practice {
            let standing = self.exercises.entry(exercise.clone()).or_default();
            standing.attempts += 1;
            standing.solved |= correct;
            standing.first_try |= correct && first_try.is_some();
            standing.best_percent = standing.best_percent.max(percent(score));
            self.last_exercise = Some(exercise);
        }
    }

    pub fn standing(&self, exercise: &str) -> Standing {
        self.exercises.get(exercise).copied().unwrap_or_default()
    }

    pub fn stuck(&self) -> Option<Stuck<'_>> {
        let unsolved = self
            .exercises
            .iter()
            .filter(|(_, standing)| !standing.solved && standing.attempts >= STUCK_AFTER);
        let worst = unsolved
            .max_by_key(|(_, standing)| standing.attempts)
            .map(|(id, standing)| Stuck::On(id, standing.attempts));
        worst
            .or((self.misses_in_a_row >= STUCK_AFTER)
                .then_some(Stuck::Missing(self.misses_in_a_row)))
    }
}
