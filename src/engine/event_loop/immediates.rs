//! The queue of immediates and the check phase.

use std::collections::VecDeque;

use super::{Stage, State, Successors};
use crate::engine::script::effect::{Id, Step};

#[derive(Clone, Debug, Hash)]
struct Immediate {
    id: Id,
    referenced: bool,
}

#[derive(Clone, Debug, Default, Hash)]
pub struct Immediates {
    /// What the next check phase will take.
    waiting: VecDeque<Immediate>,
    /// What the running check phase has taken.
    taken: VecDeque<Immediate>,
}

impl Immediates {
    pub fn keep_alive(&self) -> bool {
        self.waiting.iter().any(|immediate| immediate.referenced)
    }

    pub fn are_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn add(&mut self, id: Id) {
        self.waiting.push_back(Immediate {
            id,
            referenced: true,
        });
    }

    pub fn clear(&mut self, id: Id) {
        self.waiting.retain(|immediate| immediate.id != id);
        self.taken.retain(|immediate| immediate.id != id);
    }

    pub fn set_referenced(&mut self, id: Id, referenced: bool) {
        if let Some(immediate) = self.waiting.iter_mut().find(|immediate| immediate.id == id) {
            immediate.referenced = referenced;
        }
    }
}

impl State {
    pub(super) fn take_immediates(mut self, successors: &mut Successors) {
        let immediates = &mut self.data.immediates;
        immediates.taken = std::mem::take(&mut immediates.waiting);
        self.next_immediate(successors);
    }

    pub(super) fn next_immediate(mut self, successors: &mut Successors) {
        match self.data.immediates.taken.pop_front() {
            Some(Immediate { id, .. }) => {
                successors.run(self, Step::Immediate(id), Stage::AfterImmediate)
            }
            None => successors.go(self, Stage::Close),
        }
    }

    pub(super) fn after_immediate(self, successors: &mut Successors) {
        let was_last = self.data.immediates.taken.is_empty();
        if self.data.threw {
            // Node goes on with no drain, and with the next queue if this one is used up.
            if was_last {
                self.take_immediates(successors);
            } else {
                self.next_immediate(successors);
            }
        } else if was_last {
            successors.drain(self, Stage::Close);
        } else {
            successors.drain_between(true, self, Stage::NextImmediate);
        }
    }
}
