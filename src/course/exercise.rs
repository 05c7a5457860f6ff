use serde::{Deserialize, Serialize};

use super::Sample;
use crate::{engine::teaching::Concept, i18n::Localized};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exercise {
    pub id: String,
    pub lesson: Option<String>,
    pub kind: Kind,
    pub title: Localized<String>,
    /// Markdown.
    pub prompt: Localized<String>,
    /// Markdown.
    pub explanation: Localized<String>,
    pub sample: Sample,
    /// Learners meet it only in assignments.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
}

impl Exercise {
    /// What an answer is evidence of: the concept of its bundled lesson, or else the latest-taught one that it touches.
    pub fn concept(&self) -> Concept {
        let touched = || {
            Concept::touched_by(&self.sample.program)
                .pop()
                .unwrap_or(Concept::CallStack)
        };
        self.lesson
            .as_deref()
            .and_then(Concept::from_id)
            .unwrap_or_else(touched)
    }

    pub fn concepts(&self) -> Vec<Concept> {
        let (own, touched) = (self.concept(), Concept::touched_by(&self.sample.program));
        Concept::ALL
            .into_iter()
            .filter(|concept| *concept == own || touched.contains(concept))
            .collect()
    }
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
    pub const NAMES: [&str; 7] = ["order", "type", "race", "select", "queues", "timing", "fix"];

    /// It asks whether an order is possible or guaranteed, so its answer hangs on the timing bounds.
    pub fn needs_stability(&self) -> bool {
        matches!(self, Self::Race { .. } | Self::Select {} | Self::Fix { .. })
    }

    /// The learner gives the whole output.
    pub fn asks_for_output(&self) -> bool {
        matches!(self, Self::Order { .. } | Self::Type {})
    }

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
