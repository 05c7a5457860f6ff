//! The concepts that there are to master.

use serde::{Deserialize, Serialize};

use super::{MISCONCEPTIONS, misconceptions::Misconception};
use crate::engine::{ModuleKind, Program};

/// A topic of the course, in teaching order. Each has the id of the bundled lesson that teaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Concept {
    CallStack,
    Timers,
    Promises,
    AsyncAwait,
    NextTick,
    Phases,
    TimeoutVsImmediate,
    ThreadPool,
    Intervals,
    ErrorsAndExit,
    EsModules,
    FixingRaces,
}

impl Concept {
    pub const ALL: [Self; 12] = [
        Self::CallStack,
        Self::Timers,
        Self::Promises,
        Self::AsyncAwait,
        Self::NextTick,
        Self::Phases,
        Self::TimeoutVsImmediate,
        Self::ThreadPool,
        Self::Intervals,
        Self::ErrorsAndExit,
        Self::EsModules,
        Self::FixingRaces,
    ];

    pub fn id(self) -> &'static str {
        match self {
            Self::CallStack => "call-stack",
            Self::Timers => "timers",
            Self::Promises => "promises",
            Self::AsyncAwait => "async-await",
            Self::NextTick => "next-tick",
            Self::Phases => "phases",
            Self::TimeoutVsImmediate => "timeout-vs-immediate",
            Self::ThreadPool => "thread-pool",
            Self::Intervals => "intervals",
            Self::ErrorsAndExit => "errors-and-exit",
            Self::EsModules => "es-modules",
            Self::FixingRaces => "fixing-races",
        }
    }

    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|concept| concept.id() == id)
    }

    pub fn misconceptions(self) -> impl Iterator<Item = &'static Misconception> {
        MISCONCEPTIONS
            .iter()
            .filter(move |misconception| misconception.concept == self)
    }

    /// The concepts that a program uses, judged by the names in its source. They label a program, and
    /// never decide a mark.
    pub fn touched_by(program: &Program) -> Vec<Self> {
        let words: Vec<&str> = program
            .source
            .split(|letter: char| !letter.is_alphanumeric())
            .collect();
        let uses = |names: &[&str]| names.iter().any(|name| words.contains(name));
        let touches = |concept: &Self| match concept {
            Self::CallStack => uses(&["while"]),
            Self::Timers => uses(&["setTimeout"]),
            Self::Promises => uses(&["Promise", "then", "queueMicrotask"]),
            Self::AsyncAwait => uses(&["await"]),
            Self::NextTick => uses(&["nextTick"]),
            Self::Phases => uses(&["setImmediate"]),
            Self::TimeoutVsImmediate => uses(&["setTimeout"]) && uses(&["setImmediate"]),
            Self::ThreadPool => uses(&["fs", "crypto", "dns"]),
            Self::Intervals => uses(&["setInterval", "clearTimeout", "clearImmediate", "unref"]),
            Self::ErrorsAndExit => uses(&[
                "throw",
                "reject",
                "exit",
                "exitCode",
                "beforeExit",
                "uncaughtException",
            ]),
            Self::EsModules => program.module == ModuleKind::Module,
            // It is a skill, and no name shows it.
            Self::FixingRaces => false,
        };
        let touched: Vec<Self> = Self::ALL.into_iter().filter(touches).collect();
        if touched.is_empty() {
            vec![Self::CallStack]
        } else {
            touched
        }
    }
}
