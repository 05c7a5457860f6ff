//! The kinds of question, behind one interface. Each is keyed by the engine's analysis alone.

mod fix;
mod output;
mod queues;
mod race;
mod select;
mod timing;

use std::sync::Arc;

use serde::Serialize;
use sha2::{Digest, Sha256};

pub use fix::split_at_slots;
pub use race::RaceChoice;

use super::{Feedback, Key, Response};
use crate::{
    course::{Exercise, Kind, Sample, Wording, problems::Mistake},
    engine::{
        Answer,
        teaching::{Analysis, Extras, Statement},
    },
    error::{Invalid, Result, require},
    i18n::Lang,
    sandbox::Failure,
};

/// The behaviour of one kind of question.
pub trait QuestionKind {
    /// The programs that the key holds an analysis of. Most kinds have one.
    fn candidates(&self, sample: &Sample) -> Result<Vec<Sample>, Mistake> {
        Ok(vec![sample.clone()])
    }

    /// What the key must hold besides the orders.
    fn extras(&self, _wording: &Wording) -> Extras {
        Extras::default()
    }

    /// The options that are stored with the key, for a kind that does not have them from its author.
    fn choose_options(&self, _exercise: &Exercise, _analysis: &Analysis) -> Vec<Vec<String>> {
        Vec::new()
    }

    /// What the author has to change before it can be asked.
    fn mistake(&self, _keyed: &KeyedExercise) -> Option<Mistake> {
        None
    }

    /// The candidate that a full answer shows.
    fn solved_candidate(&self, _keyed: &KeyedExercise) -> Option<usize> {
        Some(0)
    }

    /// What the form holds before the learner touches it.
    fn starting_response(&self, _keyed: &KeyedExercise) -> Response {
        Response::default()
    }

    /// Whether knowing each line's queue helps with the question.
    fn has_queue_hints(&self) -> bool {
        true
    }

    /// Takes out of feedback what would give the right answer away.
    fn hide_solution(&self, _feedback: &mut Feedback) {}

    fn question(&self, keyed: &KeyedExercise) -> QuestionContent;

    fn judge(&self, keyed: &KeyedExercise, response: &Response) -> Result<Judgement>;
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

/// One of the programs that an exercise's key is about.
pub fn candidate(exercise: &Exercise, index: usize) -> Sample {
    let candidates = of(exercise)
        .candidates(&exercise.sample)
        .unwrap_or_default();
    candidates
        .into_iter()
        .nth(index)
        .unwrap_or_else(|| exercise.sample.clone())
}

/// A sort key that is the same in both languages and has nothing to do with the answer.
fn shuffle_key(exercise: &Exercise, text: &str) -> [u8; 32] {
    Sha256::new()
        .chain_update(text)
        .chain_update(&*exercise.id)
        .finalize()
        .0
}

/// What a learner is shown beside the program. It must not reveal the answer.
#[derive(Default, PartialEq, Serialize)]
pub struct QuestionContent {
    /// The lines that it is about.
    pub lines: Vec<String>,
    /// The exit codes to choose from, where the program may fail.
    pub endings: Vec<u8>,
    /// The values that an element of `Response::choices` can take.
    pub choices: Vec<String>,
    /// Orders to tick, or the choices of each slot.
    pub options: Vec<Vec<String>>,
    /// The choice that each slot starts with.
    pub start: Vec<usize>,
}

/// A program with all that it can print. Showing one gives its question's answer away.
pub struct Solution {
    pub sample: Sample,
    key: Arc<Key>,
    candidate: usize,
}

impl Solution {
    pub fn analysis(&self) -> &Analysis {
        self.key
            .candidate(self.candidate)
            .expect("`solution` makes none of a refused candidate")
    }
}

/// What the key alone says of a response.
pub struct Judgement {
    pub score: f64,
    pub feedback: Feedback,
    /// An impossible order that the response amounts to, for the engine to explain.
    pub to_explain: Option<Answer>,
}

impl Judgement {
    fn right() -> Self {
        Self {
            score: 1.0,
            feedback: Feedback::default(),
            to_explain: None,
        }
    }

    /// A judgement with no credit.
    fn wrong(reasons: impl IntoIterator<Item = Statement>) -> Self {
        let feedback = Feedback {
            reasons: reasons.into_iter().collect(),
            ..Feedback::default()
        };
        Self {
            score: 0.0,
            feedback,
            to_explain: None,
        }
    }

    fn explaining(self, to_explain: Option<Answer>) -> Self {
        Self { to_explain, ..self }
    }
}

/// An exercise with its answer key, for a reader of one language.
pub struct KeyedExercise<'a> {
    pub exercise: &'a Exercise,
    pub key: Arc<Key>,
    pub lang: Lang,
}

impl KeyedExercise<'_> {
    pub fn question(&self) -> QuestionContent {
        of(self.exercise).question(self)
    }

    pub fn starting_response(&self) -> Response {
        of(self.exercise).starting_response(self)
    }

    /// Checks that every part of the question has been answered.
    pub fn check_complete(&self, response: &Response) -> Result<()> {
        require(
            response.choices.iter().all(|choice| !choice.is_empty()),
            Invalid::ChooseEach,
        )?;
        if self.exercise.kind.name().asks_for_output() {
            let mut orders = self.key.main().orders();
            let can_be_silent = orders.any(|order| order.graded().next().is_none());
            require(
                can_be_silent || !response.lines.is_empty(),
                Invalid::EmptyAnswer,
            )?;
        }
        require(!self.lacks_ending(response), Invalid::ChooseEnding)
    }

    /// Judges a response without a worker, and so without explaining an impossible order.
    pub fn judge(&self, response: &Response) -> Result<Judgement> {
        response.check_size()?;
        let mut judgement = of(self.exercise).judge(self, response)?;
        if judgement.score >= 1.0 {
            judgement.feedback.refuted = self.key.main().refuted.clone();
        }
        Ok(judgement)
    }

    /// The index of the candidate that a full answer shows.
    pub fn solved_candidate(&self) -> usize {
        of(self.exercise).solved_candidate(self).unwrap_or_default()
    }

    /// One candidate with its orders, unless the engine refused it.
    pub fn solution(&self, index: usize) -> Result<Solution> {
        if let Err(refusal) = self.key.candidate(index) {
            return Err(Failure::Refused(refusal.clone()).into());
        }
        Ok(Solution {
            sample: candidate(self.exercise, index),
            key: self.key.clone(),
            candidate: index,
        })
    }

    pub(super) fn lacks_ending(&self, response: &Response) -> bool {
        self.exercise.kind.name().asks_for_output()
            && response.exit_code.is_none()
            && !output::endings(self).is_empty()
    }

    fn wording(&self) -> &Wording {
        &self.exercise.sample.wording
    }

    /// The engine's lines in the reader's language.
    fn shown<'a>(&self, lines: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        lines
            .into_iter()
            .map(|line| self.wording().reword(line, self.lang))
            .collect()
    }

    /// A statement, and then what decides the program's first race.
    fn with_cause_of_race(statement: Statement, analysis: &Analysis) -> Vec<Statement> {
        [statement]
            .into_iter()
            .chain(analysis.races.first().cloned())
            .collect()
    }
}
