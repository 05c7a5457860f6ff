//! An exercise: a program, and one question about it.

use serde::{Deserialize, Serialize};

use super::Sample;
use crate::{
    engine::teaching::Concept,
    i18n::Localized,
    ids::{ExerciseId, LessonId},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exercise {
    pub id: ExerciseId,
    pub lesson: Option<LessonId>,
    pub kind: Kind,
    pub title: Localized<String>,
    /// Markdown, shown above the program.
    pub prompt: Localized<String>,
    /// Markdown, shown with the answer.
    pub explanation: Localized<String>,
    pub sample: Sample,
    /// Whether learners meet it only in assignments.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
}

impl Exercise {
    /// The concept that an answer is evidence of: that of its bundled lesson, or else the
    /// latest-taught one that its code touches.
    pub fn concept(&self) -> Concept {
        let of_lesson = self.lesson.as_deref().and_then(Concept::from_id);
        of_lesson
            .or_else(|| Concept::touched_by(&self.sample.program).pop())
            .unwrap_or(Concept::CallStack)
    }

    /// Its own concept and all that its code touches, in teaching order.
    pub fn concepts(&self) -> Vec<Concept> {
        let mut concepts = Concept::touched_by(&self.sample.program);
        concepts.push(self.concept());
        concepts.sort();
        concepts.dedup();
        concepts
    }
}

/// The kind of question that an exercise asks, with that kind's own data.
/// `grading::kinds` has each kind's behaviour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
pub enum Kind {
    Order {
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        decoys: Vec<String>,
    },
    Type {},
    Race {
        pair: Option<[String; 2]>,
    },
    Select {},
    Queues {},
    Timing {
        line: String,
    },
    Fix {
        target: Vec<String>,
        slots: Vec<Vec<String>>,
    },
}

/// A kind of question, without its data.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, sqlx::Type, strum::EnumIter,
)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum KindName {
    #[default]
    Order,
    Type,
    Race,
    Select,
    Queues,
    Timing,
    Fix,
}

impl Kind {
    pub fn name(&self) -> KindName {
        match self {
            Self::Order { .. } => KindName::Order,
            Self::Type {} => KindName::Type,
            Self::Race { .. } => KindName::Race,
            Self::Select {} => KindName::Select,
            Self::Queues {} => KindName::Queues,
            Self::Timing { .. } => KindName::Timing,
            Self::Fix { .. } => KindName::Fix,
        }
    }
}

/// What the rest of the product needs to know of a kind. No match here has a catch-all arm, so a
/// new kind has to answer each question.
impl KindName {
    /// Whether the learner gives the whole output. Such an answer means the same in any revision.
    pub fn asks_for_output(self) -> bool {
        match self {
            Self::Order | Self::Type => true,
            Self::Race | Self::Select | Self::Queues | Self::Timing | Self::Fix => false,
        }
    }

    /// Whether it asks if an order is possible or guaranteed, which hangs on the timing bounds.
    pub fn needs_stability(self) -> bool {
        match self {
            Self::Race | Self::Select | Self::Fix => true,
            Self::Order | Self::Type | Self::Queues | Self::Timing => false,
        }
    }

    /// Whether it has so few answers that a guess is often right.
    pub fn is_guessable(self) -> bool {
        match self {
            Self::Race | Self::Select | Self::Timing | Self::Fix => true,
            Self::Order | Self::Type | Self::Queues => false,
        }
    }

    /// Whether a wrong answer is an order that the learner took for possible, and so can show a
    /// misconception.
    pub fn shows_misconceptions(self) -> bool {
        match self {
            Self::Order | Self::Type | Self::Select => true,
            Self::Race | Self::Queues | Self::Timing | Self::Fix => false,
        }
    }
}

/// How hard a generated problem is. It is written as a number from 1 to 3.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, sqlx::Type, strum::EnumIter)]
#[serde(try_from = "u8", into = "u8")]
#[repr(u8)]
pub enum Difficulty {
    Easy = 1,
    Medium = 2,
    Hard = 3,
}

impl TryFrom<u8> for Difficulty {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        match number {
            1 => Ok(Self::Easy),
            2 => Ok(Self::Medium),
            3 => Ok(Self::Hard),
            _ => Err("a difficulty is 1, 2 or 3"),
        }
    }
}

impl From<Difficulty> for u8 {
    fn from(difficulty: Difficulty) -> Self {
        difficulty as u8
    }
}
