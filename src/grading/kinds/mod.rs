//! The kinds of question, behind one interface. Each is keyed by the engine's analysis alone.

mod fix;
mod output;
mod queues;
mod race;
mod select;
mod timing;

use serde::Serialize;
use sha2::{Digest, Sha256};

pub use fix::split_at_slots;
pub use output::endings;

use super::{Feedback, Key, Response};
use crate::{
    course::{Exercise, Kind, Sample, Wording, problems::Flaw},
    engine::{
        Answer, Queue,
        teaching::{Extras, Statement},
    },
    error::Result,
    i18n::Lang,
};

/// What a learner is shown beside the program. It must not reveal the answer.
#[derive(Default, Serialize)]
pub struct Question {
    /// The lines that it is about.
    pub lines: Vec<String>,
    /// The exit codes to choose from, where the program may fail.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub endings: Vec<u8>,
    /// The values that an element of `Response::choices` can take.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    /// Orders to tick, or the choices of each slot.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<Vec<String>>,
    /// The choice that each slot starts with.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub start: Vec<usize>,
}

pub struct Marking {
    pub score: f64,
    pub feedback: Feedback,
    /// An impossible order that the response amounts to, for the engine to explain.
    pub to_explain: Option<Answer>,
}

impl Marking {
    fn right() -> Self {
        Self {
            score: 1.0,
            feedback: Feedback::default(),
            to_explain: None,
        }
    }

    fn wrong(score: f64, reasons: impl IntoIterator<Item = Statement>) -> Self {
        Self {
            score,
            feedback: Feedback {
                reasons: reasons.into_iter().collect(),
                ..Feedback::default()
            },
            to_explain: None,
        }
    }
}

pub struct Context<'a> {
    pub exercise: &'a Exercise,
    pub key: &'a Key,
    pub lang: Lang,
}

impl Context<'_> {
    fn wording(&self) -> &Wording {
        &self.exercise.sample.wording
    }

    fn shown<'a>(&self, lines: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        lines
            .into_iter()
            .map(|line| self.wording().reword(line, self.lang))
            .collect()
    }

    /// A sort key that is the same in both languages and has nothing to do with the answer.
    fn shuffled(&self, text: &str) -> [u8; 32] {
        Sha256::new()
            .chain_update(text)
            .chain_update(&self.exercise.id)
            .finalize()
            .0
    }
}

pub trait QuestionKind {
    /// The programs that the key holds an analysis of. Most kinds have one.
    fn variants(&self, sample: &Sample) -> std::result::Result<Vec<Sample>, Flaw> {
        Ok(vec![sample.clone()])
    }

    fn extras(&self, _wording: &Wording) -> Extras {
        Extras::default()
    }

    /// What the author has to change.
    fn flaw(&self, _context: &Context) -> Option<Flaw> {
        None
    }

    /// The variant that a full answer shows.
    fn solved_variant(&self, _context: &Context) -> Option<usize> {
        Some(0)
    }

    fn question(&self, context: &Context) -> Question;

    fn mark(&self, context: &Context, response: &Response) -> Result<Marking>;
}

pub fn of(exercise: &Exercise) -> Box<dyn QuestionKind + '_> {
    match &exercise.kind {
        Kind::Order { decoys } => Box::new(output::PutInOrder { decoys }),
        Kind::Type {} => Box::new(output::TypeOutput),
        Kind::Race { pair: None } => Box::new(race::WholeProgram),
        Kind::Race { pair: Some(pair) } => Box::new(race::Pair(pair)),
        Kind::Select {} => Box::new(select::SelectOrders),
        Kind::Queues {} => Box::new(queues::NameQueues),
        Kind::Timing { line } => Box::new(timing::HowSoon { line }),
        Kind::Fix { target, slots } => Box::new(fix::FixRace { target, slots }),
    }
}

fn queue_name(queue: Queue) -> String {
    format!("{queue:?}").to_lowercase()
}
