//! Mastery of each concept, from first tries alone. `docs/progress.md` states the rule.

use std::{collections::BTreeMap, sync::LazyLock};

use fsrs::{FSRS, MemoryState};
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::{Count, Evidence, FirstTry};
use crate::{
    clock::{self, Time},
    course::Difficulty,
    engine::teaching::{Concept, MISCONCEPTIONS, Misconception},
};

const RIGHT: u32 = 20;
const RIGHT_BUT_GUESSABLE: u32 = 10;
const MASTERED: u32 = 100;
/// The highest level while a misconception of the concept has not been ruled out.
const ALL_BUT_MASTERED: u32 = 90;
/// The right answers that rule out a misconception once it has shown. One might be luck.
const REFUTATIONS_OWED: u32 = 2;
/// How many of one answer's misconceptions count. More would be guessing.
const MISCONCEPTIONS_COUNTED: usize = 2;
const RELEARN_AFTER: SignedDuration = clock::minutes(10);
const RETENTION: f32 = 0.9;

static SCHEDULER: LazyLock<FSRS> = LazyLock::new(FSRS::default);

/// How a learner stands in one concept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Skill {
    strength: u32,
    pub first_tries: Count,
    /// When the concept should come back.
    pub due_at: Option<Time>,
    memory: Option<Memory>,
}

/// The state of the spaced-repetition model after the latest review.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Memory {
    reviewed_at: Time,
    stability: f32,
    difficulty: f32,
}

/// What is known about one misconception in one learner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MisconceptionRecord {
    /// How many answers have shown it.
    pub shown: u32,
    /// How many right answers must still rule it out.
    pub owed: u32,
    /// Whether it showed in a course exercise, and no practice has followed.
    needs_drill: bool,
}

impl MisconceptionRecord {
    pub fn is_held(self) -> bool {
        self.owed > 0
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mastery {
    skills: BTreeMap<Concept, Skill>,
    misconceptions: BTreeMap<String, MisconceptionRecord>,
}

impl Skill {
    pub fn is_due(self, now: Time) -> bool {
        self.due_at.is_some_and(|due| due <= now)
    }

    fn take(&mut self, evidence: &Evidence, first_try: &FirstTry) {
        let gain = if first_try.is_guessable {
            RIGHT_BUT_GUESSABLE
        } else {
            RIGHT
        };
        self.strength = if evidence.correct {
            (self.strength + gain).min(MASTERED)
        } else {
            self.strength / 2
        };
        self.first_tries += Count::one(evidence.correct);
        self.reschedule(evidence.correct, evidence.at);
    }

    fn reschedule(&mut self, correct: bool, at: Time) {
        // A right answer before the concept is due says nothing about how long it is remembered.
        if correct && self.due_at.is_some_and(|due| at < due) {
            return;
        }
        let state = self.memory.map(
            |Memory {
                 stability,
                 difficulty,
                 ..
             }| MemoryState {
                stability,
                difficulty,
            },
        );
        let days = self
            .memory
            .map_or(0, |memory| (at - memory.reviewed_at).as_hours().max(0) / 24);
        let Ok(states) = SCHEDULER.next_states(state, RETENTION, days as u32) else {
            return;
        };
        let next = if correct { states.good } else { states.again };
        let interval = if correct {
            clock::days(next.interval.round().max(1.0) as i64)
        } else {
            RELEARN_AFTER
        };
        self.due_at = Some(at + interval);
        self.memory = Some(Memory {
            reviewed_at: at,
            stability: next.memory.stability,
            difficulty: next.memory.difficulty,
        });
    }
}

impl Mastery {
    pub(super) fn take(&mut self, evidence: &Evidence, first_try: &FirstTry) {
        let is_practice = evidence.exercise.is_generated();
        for id in &first_try.refuted {
            let record = self.misconceptions.entry(id.clone()).or_default();
            record.owed = record.owed.saturating_sub(1);
        }
        for id in first_try.misconceptions.iter().take(MISCONCEPTIONS_COUNTED) {
            let record = self.misconceptions.entry(id.clone()).or_default();
            record.shown += 1;
            record.owed = REFUTATIONS_OWED;
            record.needs_drill = !is_practice;
        }
        let Some(concept) = evidence.concept else {
            return;
        };
        if is_practice {
            self.note_drill(concept);
        }
        self.skills
            .entry(concept)
            .or_default()
            .take(evidence, first_try);
    }

    fn note_drill(&mut self, concept: Concept) {
        for misconception in concept.misconceptions() {
            if let Some(record) = self.misconceptions.get_mut(misconception.id) {
                record.needs_drill = false;
            }
        }
    }

    pub fn skill(&self, concept: Concept) -> Skill {
        self.skills.get(&concept).copied().unwrap_or_default()
    }

    /// `None` if no answer has shown it or ruled it out.
    pub fn misconception(&self, id: &str) -> Option<MisconceptionRecord> {
        self.misconceptions.get(id).copied()
    }

    /// The misconceptions that some answer has shown.
    pub fn shown_misconceptions(&self) -> Vec<(&'static Misconception, MisconceptionRecord)> {
        let with_record =
            |known: &'static Misconception| Some((known, self.misconception(known.id)?));
        MISCONCEPTIONS
            .iter()
            .filter_map(with_record)
            .filter(|(_, record)| record.shown > 0)
            .collect()
    }

    /// The concept's misconception that most needs a test: one that has shown, or else one that
    /// was never ruled out.
    pub fn open_misconception(&self, concept: Concept) -> Option<&'static Misconception> {
        let is_open = |known: &&Misconception| {
            self.misconception(known.id)
                .is_none_or(MisconceptionRecord::is_held)
        };
        let urgency = |known: &&Misconception| {
            let record = self.misconception(known.id)?;
            Some((record.needs_drill, record.owed, record.shown))
        };
        concept.misconceptions().filter(is_open).max_by_key(urgency)
    }

    pub(super) fn needs_drill(&self, concept: Concept) -> bool {
        let mut records = concept
            .misconceptions()
            .filter_map(|known| self.misconception(known.id));
        records.any(|record| record.needs_drill && record.is_held())
    }

    /// The learner's level in a concept, from 0 to 100.
    pub fn level(&self, concept: Concept) -> u32 {
        let highest = match self.open_misconception(concept) {
            Some(_) => ALL_BUT_MASTERED,
            None => MASTERED,
        };
        self.skill(concept).strength.min(highest)
    }

    pub fn has_mastered(&self, concept: Concept) -> bool {
        self.level(concept) == MASTERED
    }

    /// The concept with the lowest level. Of equals, the first.
    pub fn weakest(&self, among: impl Iterator<Item = Concept>) -> Option<Concept> {
        among.min_by_key(|concept| self.level(*concept))
    }

    /// How hard the next practice problem should be. It rises with every two right answers.
    pub fn difficulty(&self, concept: Concept) -> Difficulty {
        match self.skill(concept).strength / (2 * RIGHT) {
            0 => Difficulty::Easy,
            1 => Difficulty::Medium,
            _ => Difficulty::Hard,
        }
    }
}
