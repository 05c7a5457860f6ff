use serde::{Deserialize, Deserializer, Serialize};

use crate::error::{Error, Result, require};

pub const MAX_ANSWER_LINES: usize = 1_000;
const MAX_ANSWER_BYTES: usize = 32 * 1024;

/// What a learner sent, as they sent it. Each kind reads its own fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Response {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<u8>,
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "texts")]
    pub choices: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty", deserialize_with = "text")]
    pub time: String,
}

/// The API takes a number where a form can only send text.
#[derive(Deserialize)]
struct Text(#[serde(deserialize_with = "text")] String);

fn text<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<String, D::Error> {
    let value = serde_json::Value::deserialize(deserializer)?;
    Ok(value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned))
}

fn texts<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Vec<String>, D::Error> {
    Ok(Vec::<Text>::deserialize(deserializer)?
        .into_iter()
        .map(|Text(text)| text)
        .collect())
}

impl Response {
    pub fn is_empty(&self) -> bool {
        self.exit_code.is_none() && self.texts().all(|text| text.trim().is_empty())
    }

    pub fn check_size(&self) -> Result<()> {
        let bytes: usize = self.texts().map(String::len).sum();
        require(
            self.texts().count() <= MAX_ANSWER_LINES + 1 && bytes <= MAX_ANSWER_BYTES,
            Error::Invalid("answer-too-long"),
        )
    }

    fn texts(&self) -> impl Iterator<Item = &String> {
        self.lines.iter().chain(&self.choices).chain([&self.time])
    }

    pub(super) fn indexes(&self) -> Option<Vec<usize>> {
        self.choices
            .iter()
            .map(|choice| choice.parse().ok())
            .collect()
    }
}
