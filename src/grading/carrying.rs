//! Reads a response to one revision as a response to another.

use super::{KeyedExercise, Response};
use crate::course::{Exercise, KindName};

impl Response {
    /// The response with its lines in the wording of another revision, in the language that they
    /// were given in. Choices stay as they are; `KeyedExercise::carry_over` moves those too.
    pub fn carried_over(&self, from: &Exercise, to: &Exercise) -> Self {
        let carried = |line: &String| from.sample.carry_over(line, &to.sample);
        Self {
            lines: self.lines.iter().map(carried).collect(),
            ..self.clone()
        }
    }
}

impl KeyedExercise<'_> {
    /// What a response to an earlier revision means here. `None` if the question is another one.
    pub fn carry_over(&self, response: &Response, earlier: &KeyedExercise) -> Option<Response> {
        if both_ask_for_output(earlier.exercise, self.exercise) {
            return Some(response.carried_over(earlier.exercise, self.exercise));
        }
        let kind = self.exercise.kind.name();
        if earlier.exercise.kind.name() != kind {
            return None;
        }
        let sample = &self.exercise.sample;
        let current = |lines: &Vec<String>| sample.wording.all_for_engine(lines);
        let carried = |lines: &Vec<String>| {
            let carry = |line: &String| earlier.exercise.sample.carry_over(line, sample);
            current(&lines.iter().map(carry).collect())
        };
        let was = earlier.question();
        let is = self.question();
        // A fix is judged by its target, which may be the very thing that was corrected.
        if kind != KindName::Fix && carried(&was.lines) != current(&is.lines) {
            return None;
        }
        let old_options: Vec<Vec<String>> = was.options.iter().map(carried).collect();
        let new_options: Vec<Vec<String>> = is.options.iter().map(current).collect();
        if kind == KindName::Select {
            return renumbered(response, &old_options, &new_options);
        }
        (old_options == new_options).then(|| response.clone())
    }
}

/// Whether an answer to either is the whole output, which takes no key to carry over.
pub(super) fn both_ask_for_output(one: &Exercise, other: &Exercise) -> bool {
    one.kind.name().asks_for_output() && other.kind.name().asks_for_output()
}

/// Ticks the same orders among the same options, which new wording shuffles anew.
fn renumbered(response: &Response, old: &[Vec<String>], new: &[Vec<String>]) -> Option<Response> {
    let place_of = |option| new.iter().position(|other| other == option);
    let places: Vec<usize> = old.iter().map(place_of).collect::<Option<_>>()?;
    if places.len() != new.len() {
        return None;
    }
    let mut ticked = Vec::new();
    for index in response.indexes()? {
        ticked.push(*places.get(index)?);
    }
    ticked.sort_unstable();
    Some(Response {
        choices: ticked.iter().map(usize::to_string).collect(),
        ..response.clone()
    })
}
