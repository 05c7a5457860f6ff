//! What a question asks when each learner gets a generated problem of their own.

use serde::Serialize;

use super::Difficulty;
use crate::engine::{generator::Purpose, teaching::Concept};

/// What all the personal variants of one question have in common.
#[derive(Clone, Copy)]
pub struct Variant {
    pub kind: VariantKind,
    pub concept: Concept,
    pub difficulty: Difficulty,
}

/// The kinds of question that can be generated. Those that one run of Node does not answer come first.
#[derive(Clone, Copy, Default, Serialize, sqlx::Type, strum::EnumIter)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum VariantKind {
    Race,
    Select,
    Queues,
    #[default]
    Order,
}

impl VariantKind {
    pub fn purpose(self) -> Purpose {
        match self {
            Self::Race | Self::Select => Purpose::Race,
            Self::Queues => Purpose::Queues,
            Self::Order => Purpose::Order,
        }
    }

    /// Whether it is offered for a concept.
    pub fn suits(self, concept: Concept) -> bool {
        self.purpose().suits(concept)
    }
}
