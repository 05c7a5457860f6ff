//! A response: what a learner sent as their answer.

use serde::{Deserialize, Serialize};

use crate::error::{Invalid, Result, require};

pub const MAX_ANSWER_LINES: usize = 1_000;
const MAX_ANSWER_BYTES: usize = 32 * 1024;

/// An answer exactly as it was sent. Each kind of question reads its own fields.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Response {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<u8>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub time: String,
}

impl Response {
    pub fn is_empty(&self) -> bool {
        self.exit_code.is_none() && self.texts().all(|text| text.trim().is_empty())
    }

    pub fn check_size(&self) -> Result<()> {
        let bytes: usize = self.texts().map(String::len).sum();
        let lines = self.lines.len() + self.choices.len();
        require(
            lines <= MAX_ANSWER_LINES && bytes <= MAX_ANSWER_BYTES,
            Invalid::AnswerTooLong,
        )
    }

    /// The choices as numbers, if they all are.
    pub fn indexes(&self) -> Option<Vec<usize>> {
        self.choices
            .iter()
            .map(|choice| choice.parse().ok())
            .collect()
    }

    fn texts(&self) -> impl Iterator<Item = &String> {
        self.lines.iter().chain(&self.choices).chain([&self.time])
    }
}
