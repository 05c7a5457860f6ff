//! Counts equal answers, whichever language they were given in.

use std::{cmp::Reverse, collections::HashMap};

use super::Response;
use crate::{course::Wording, engine::Answer};

/// Equal answers: the first of them, and how many there are.
pub struct Group<T> {
    pub first: T,
    pub count: usize,
}

/// A response in a form that is the same for all that mean the same.
fn canonical(response: &Response, wording: &Wording) -> Response {
    let answer = Answer {
        lines: wording.all_for_engine(&response.lines),
        exit_code: None,
    };
    Response {
        lines: answer.graded(),
        exit_code: response.exit_code,
        choices: response.choices.clone(),
        time: response.time.trim().to_owned(),
    }
}

/// Groups equal answers. The commonest come first.
pub fn tally<T>(
    answers: impl IntoIterator<Item = T>,
    wording: &Wording,
    response_of: impl Fn(&T) -> &Response,
) -> Vec<Group<T>> {
    let mut groups: Vec<Group<T>> = Vec::new();
    let mut indexes = HashMap::new();
    for answer in answers {
        let index = *indexes
            .entry(canonical(response_of(&answer), wording))
            .or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => group.count += 1,
            None => groups.push(Group {
                first: answer,
                count: 1,
            }),
        }
    }
    groups.sort_by_key(|group| Reverse(group.count));
    groups
}
