//! Mastery of each concept, from first tries alone. `docs/progress.md` states the rule.

use std::{collections::BTreeMap, sync::LazyLock};

use fsrs::{FSRS, MemoryState};
use serde::{Deserialize, Serialize};

use super::FirstTry;
use crate::{
    clock::DAY,
    engine::teaching::{Concept, Misconception},
};

const RIGHT: u32 = 20;
const RIGHT_BUT_GUESSABLE: u32 = 10;
const MASTERED: u32 = 100;
/// What is shown while a misconception of the concept has not been ruled out.
const ALL_BUT_MASTERED: u32 = 90;
/// One right answer might be luck.
const REFUTATIONS_OWED: u32 = 2;
/// More would be guessing at what the learner thought.
const MISCONCEPTIONS_COUNTED: usize = 2;
const RELEARN_AFTER: i64 = 10 * 60;
const RETENTION: f32 = 0.9;

static SCHEDULER: LazyLock<FSRS> = LazyLock::new(FSRS::default);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Skill {
    strength: u32,
    pub first_tries: u32,
    pub right: u32,
    /// When the concept should come back.
    pub due_at: Option<i64>,
    reviewed_at: i64,
    /// FSRS's stability and difficulty.
    memory: Option<(f32, f32)>,
}

/// What is known about one misconception.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Belief {
    pub shown: u32,
    /// Right answers that must still rule it out.
    pub owed: u32,
    /// It showed in a course exercise, and no practice has followed.
    needs_drill: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mastery {
    skills: BTreeMap<Concept, Skill>,
    beliefs: BTreeMap<String, Belief>,
}

impl Skill {
    /// A right answer before the concept is due says nothing about how long it is remembered.
    fn reschedule(&mut self, correct: bool, at: i64) {
        if correct && self.due_at.is_some_and(|due| at < due) {
            return;
        }
        let memory = self.memory.map(|(stability, difficulty)| MemoryState {
            stability,
            difficulty,
        });
        let days = memory.map_or(0, |_| ((at - self.reviewed_at).max(0) / DAY) as u32);
        let Ok(states) = SCHEDULER.next_states(memory, RETENTION, days) else {
            return;
        };
        let next = if correct { states.good } else { states.again };
        self.due_at = Some(
            at + if correct {
                next.interval.round().max(1.0) as i64 * DAY
            } else {
                RELEARN_AFTER
            },
        );
        (self.memory, self.reviewed_at) =
            (Some((next.memory.stability, next.memory.difficulty)), at);
    }
}

impl Mastery {
    pub(super) fn take(
        &mut self,
        concept: Option<Concept>,
        correct: bool,
        first_try: &FirstTry,
        at: i64,
        is_practice: bool,
    ) {
        for id in &first_try.refuted {
            let belief = self.beliefs.entry(id.clone()).or_default();
            belief.owed = belief.owed.saturating_sub(1);
        }
        for id in first_try.misconceptions.iter().take(MISCONCEPTIONS_COUNTED) {
            let belief = self.beliefs.entry(id.clone()).or_default();
            *belief = Belief {
                shown: belief.shown + 1,
                owed: REFUTATIONS_OWED,
                needs_drill: !is_practice,
            };
        }
        let Some(concept) = concept else { return };
        for misconception in concept.misconceptions().filter(|_| is_practice) {
            self.beliefs
                .get_mut(misconception.id)
                .into_iter()
                .for_each(|belief| belief.needs_drill = false);
        }
        let skill = self.skills.entry(concept).or_default();
        let gain = if first_try.is_guessable {
            RIGHT_BUT_GUESSABLE
        } else {
            RIGHT
        };
        skill.strength = if correct {
            (skill.strength + gain).min(MASTERED)
        } else {
            skill.strength / 2
        };
        (skill.first_tries, skill.right) =
            (skill.first_tries + 1, skill.right + u32::from(correct));
        skill.reschedule(correct, at);
    }

    pub fn skill(&self, concept: Concept) -> Skill {
        self.skills.get(&concept).copied().unwrap_or_default()
    }

    pub fn belief(&self, id: &str) -> Option<Belief> {
        self.beliefs.get(id).copied()
    }

    /// The concept's misconception that most needs a test: one that has shown, or else one never ruled out.
    pub fn open_misconception(&self, concept: Concept) -> Option<&'static Misconception> {
        let open = concept.misconceptions().filter(|misconception| {
            self.belief(misconception.id)
                .is_none_or(|belief| belief.owed > 0)
        });
        open.max_by_key(|misconception| {
            self.belief(misconception.id)
                .map(|belief| (belief.needs_drill, belief.owed, belief.shown))
        })
    }

    pub(super) fn needs_drill(&self, concept: Concept) -> bool {
        concept
            .misconceptions()
            .filter_map(|misconception| self.belief(misconception.id))
            .any(|belief| belief.needs_drill && belief.owed > 0)
    }

    /// From 0 to 100.
    pub fn level(&self, concept: Concept) -> u32 {
        self.skill(concept)
            .strength
            .min(if self.open_misconception(concept).is_some() {
                ALL_BUT_MASTERED
            } else {
                MASTERED
            })
    }

    pub fn has_mastered(&self, concept: Concept) -> bool {
        self.level(concept) == MASTERED
    }

    /// Of the next practice problem, from 1 to 3.
    pub fn difficulty(&self, concept: Concept) -> u8 {
        (1 + self.skill(concept).strength / (2 * RIGHT)) as u8
    }
}
