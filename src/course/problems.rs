//! What can be wrong with a lesson or an exercise, in no language yet.

use crate::{
    engine::{CutShort, Refusal, teaching::Statement},
    i18n::{Locale, Sentence},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug)]
pub enum Flaw {
    Stated(Statement),
    Refused(Refusal),
    TooManyOrders(CutShort),
    Unstable,
    /// In the example with this name.
    In(String, Box<Flaw>),
}

impl Flaw {
    /// Its message is `flaw-ID`.
    pub fn new(id: &str) -> Self {
        Self::Stated(Statement::new(&format!("flaw-{id}")))
    }

    /// The same, for a message that quotes a `$subject`.
    pub fn about(id: &str, subject: &str) -> Self {
        Self::Stated(Statement::new(&format!("flaw-{id}")).name("subject", subject))
    }

    pub fn message(&self, locale: Locale) -> Sentence {
        match self {
            Self::Stated(statement) => locale.say(statement, &str::to_owned),
            Self::Refused(refusal) => locale.refusal(refusal),
            Self::TooManyOrders(reason) => locale.cut_short(*reason),
            Self::In(name, flaw) => flaw.message(locale).about(name),
            Self::Unstable => locale.sentence("flaw-unstable"),
        }
    }
}

/// A flaw at its place in a course's files.
#[derive(Debug)]
pub struct Problem {
    pub severity: Severity,
    pub file: String,
    pub line: Option<u32>,
    pub flaw: Flaw,
}

impl Problem {
    pub fn place(&self) -> String {
        self.line
            .map_or_else(|| self.file.clone(), |line| format!("{}:{line}", self.file))
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let severity = if self.severity == Severity::Error {
            "error"
        } else {
            "warning"
        };
        write!(
            formatter,
            "{}: {severity}: {}",
            self.place(),
            self.flaw.message(Locale::En)
        )
    }
}
