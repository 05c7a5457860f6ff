//! Refusals: the engine names what it does not model, and never guesses.

use serde::{Deserialize, Serialize};

/// Why the engine gives no orders for a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal {
    pub cause: Cause,
    /// The name of what was refused, or the parser's message.
    pub subject: String,
    pub line: Option<u32>,
    /// The line of the other operation, for a `FileConflict`.
    pub other_line: Option<u32>,
}

/// The kind of a refusal. Each has its own message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Syntax,
    // Outside the model.
    Unsupported,
    Unprintable,
    Browser,
    Dialog,
    Network,
    Stream,
    OtherProcess,
    OtherModule,
    DynamicImport,
    OutsideFile,
    ErrorWording,
    // Not decided by the order of callbacks.
    Random,
    MachineSpeed,
    Unpredictable,
    FileConflict,
    // Runaways and limits.
    NeverExits,
    EndlessLoop,
    TickStarvation,
    MicrotaskStarvation,
    EndlessInterval,
    EndlessCallbacks,
    DeepRecursion,
    SlowRegex,
    Memory,
    Output,
    SourceSize,
    FilesSize,
    /// The engine was stopped from outside, in a built-in that it cannot interrupt.
    Timeout,
}

impl Refusal {
    /// Whether running out of time can be all that lies behind it.
    pub fn may_be_for_time(&self) -> bool {
        matches!(
            self.cause,
            Cause::EndlessLoop
                | Cause::TickStarvation
                | Cause::MicrotaskStarvation
                | Cause::EndlessInterval
                | Cause::EndlessCallbacks
                | Cause::SlowRegex
                | Cause::MachineSpeed
                | Cause::Timeout
        )
    }

    /// A refusal at one line, which is 0 if it is not known.
    pub fn new(cause: Cause, subject: impl Into<String>, line: u32) -> Self {
        Self {
            cause,
            subject: subject.into(),
            line: (line > 0).then_some(line),
            other_line: None,
        }
    }
}

impl From<Cause> for Refusal {
    fn from(cause: Cause) -> Self {
        Self::new(cause, "", 0)
    }
}
