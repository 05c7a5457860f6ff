use serde::{Deserialize, Serialize};

use super::Sample;
use crate::i18n::Localized;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exercise {
    pub id: String,
    pub lesson: String,
    pub kind: Kind,
    pub title: Localized<String>,
    /// Markdown.
    pub prompt: Localized<String>,
    /// Markdown.
    pub explanation: Localized<String>,
    pub sample: Sample,
}

/// What an exercise asks. `grading::kinds` has each kind's behaviour.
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

impl Kind {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Order { .. } => "order",
            Self::Type {} => "type",
            Self::Race { .. } => "race",
            Self::Select {} => "select",
            Self::Queues {} => "queues",
            Self::Timing { .. } => "timing",
            Self::Fix { .. } => "fix",
        }
    }
}
