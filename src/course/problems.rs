//! What can be wrong with a lesson or an exercise, in no language yet.

use std::fmt;

use serde::Serialize;

use crate::{
    engine::{CutShort, Refusal},
    i18n::{Locale, Sentence, statement_of},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// Something in the way of publishing.
#[derive(Clone, Debug)]
pub enum Flaw {
    Mistake(Mistake),
    Refused(Refusal),
    TooManyOrders(CutShort),
    Unstable,
    /// The engine had no worker free to check it.
    EngineBusy,
    /// A flaw of the lesson's example with this name.
    InExample(String, Box<Flaw>),
}

/// An author's mistake. Its message is `flaw-CODE`, which quotes the `subject`.
#[derive(Clone, Debug, Serialize, strum::EnumIter)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Mistake {
    // Files
    MissingFile,
    StrayFile,
    Toml { subject: String },
    UnknownFormat { subject: u32 },
    IdCharacters { subject: String },
    IdTwice { subject: String },
    NotYours { subject: String },

    // Lessons
    NoLessonText,
    NoTitle,
    SectionIds,
    OneLanguage { subject: String },
    NoExample { subject: String },
    NoDiagram { subject: String },
    ExampleName { subject: String },

    // Programs and their wording
    NoProgram,
    FileName { subject: String },
    UnevenWording,
    AmbiguousPhrase { subject: String },
    WordingChangesOutput { subject: String },

    // Kinds of question
    PrintsNothing,
    RealDecoy { subject: String },
    Pair,
    NoWrongOption,
    NeverPrinted { subject: String },
    Slots,
    ManyCandidates { subject: usize },
    AlreadyFixed,
    Unfixable,
}

impl From<Mistake> for Flaw {
    fn from(mistake: Mistake) -> Self {
        Self::Mistake(mistake)
    }
}

impl Flaw {
    pub fn message(&self, locale: Locale) -> Sentence {
        match self {
            Self::Mistake(mistake) => locale.state(&statement_of("flaw-", mistake)),
            Self::Refused(refusal) => locale.refusal(refusal),
            Self::TooManyOrders(reason) => locale.cut_short(*reason),
            Self::Unstable => locale.sentence("flaw-unstable"),
            Self::EngineBusy => locale.sentence("flaw-engine-busy"),
            Self::InExample(name, flaw) => flaw.message(locale).about(name),
        }
    }
}

/// A file of a course, and perhaps a line in it.
#[derive(Clone, Debug)]
pub struct Location {
    pub file: String,
    pub line: Option<u32>,
}

impl Location {
    pub fn whole(file: &str) -> Self {
        Self {
            file: file.to_owned(),
            line: None,
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "{}:{line}", self.file),
            None => formatter.write_str(&self.file),
        }
    }
}

/// A flaw at its location in a course's files.
#[derive(Debug)]
pub struct Problem {
    pub severity: Severity,
    pub location: Location,
    pub flaw: Flaw,
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let severity = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        };
        let message = self.flaw.message(Locale::En);
        write!(formatter, "{}: {severity}: {message}", self.location)
    }
}
