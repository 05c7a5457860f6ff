//! Sentences in no language. The engine picks a sentence and its facts, and `i18n` words it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::engine::Queue;

/// Something to tell a learner, in no language yet: the id of a sentence and what fills it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    /// The id of the sentence.
    pub rule: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub facts: BTreeMap<String, Fact>,
}

/// A value that fills a sentence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fact {
    /// A line of output, which a course may word per language.
    Printed(String),
    Number(i64),
    /// The name of a function, or a word that picks one wording of the sentence.
    Name(String),
    Phase(Queue),
    /// A callback, by the function that scheduled it and that call's line.
    Callback {
        api: String,
        line: u32,
        /// A line that it prints, to tell it from others of the same call.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        prints: Option<String>,
    },
}

impl Statement {
    pub fn new(rule: &str) -> Self {
        Self {
            rule: rule.to_owned(),
            facts: BTreeMap::new(),
        }
    }

    pub fn with(mut self, name: &str, fact: Fact) -> Self {
        self.facts.insert(name.to_owned(), fact);
        self
    }

    pub fn printed(self, name: &str, line: &str) -> Self {
        self.with(name, Fact::Printed(line.to_owned()))
    }

    pub fn number(self, name: &str, number: impl TryInto<i64>) -> Self {
        self.with(name, Fact::Number(number.try_into().unwrap_or(i64::MAX)))
    }

    pub fn name(self, name: &str, value: &str) -> Self {
        self.with(name, Fact::Name(value.to_owned()))
    }
}
