//! The questions that the search answers.

use std::{collections::BTreeMap, ops::ControlFlow};

use rustc_hash::FxHashSet;

use super::{
    event_loop::Conditions,
    grade::Answer,
    output::{Order, matches},
    rule::Release,
    script::trie::{NodeId, Trie},
    search::{CutShort, Guide, Interruption},
};

/// A run that shows an order to be possible.
#[derive(Clone, Copy, Debug)]
pub struct Witness {
    pub end: NodeId,
    pub release: Release,
}

/// Lists every order.
pub struct Listing {
    /// Keyed by orders with no Node lines.
    pub found: BTreeMap<Order, (Witness, Vec<Release>)>,
    limit: usize,
    ends: FxHashSet<(NodeId, Release)>,
}

impl Listing {
    pub fn new(limit: usize) -> Self {
        Self { found: BTreeMap::new(), limit, ends: FxHashSet::default() }
    }
}

impl Guide for Listing {
    fn reached_end(&mut self, trie: &Trie, end: NodeId, conditions: &Conditions) -> ControlFlow<Interruption> {
        let release = conditions.release;
        if self.ends.insert((end, release)) {
            let order = trie.order(end);
            if self.found.len() >= self.limit && !self.found.contains_key(&order) {
                return ControlFlow::Break(Interruption::CutShort(CutShort::TooManyOrders));
            }
            let (_, releases) = self.found.entry(order).or_insert((Witness { end, release }, Vec::new()));
            if !releases.contains(&release) {
                releases.push(release);
            }
        }
        ControlFlow::Continue(())
    }

    fn restart(&mut self) {
        *self = Self::new(self.limit);
    }
}

/// Follows given lines, and prunes a run at its first line that differs.
pub struct Following {
    lines: Vec<String>,
    exit_code: Option<u8>,
    /// Whether the run may print anything after them.
    open_ended: bool,
    pub witness: Option<Witness>,
    /// The most lines that any run matched.
    pub longest_prefix: usize,
}

impl Following {
    pub fn answer(answer: &Answer) -> Self {
        Self {
            lines: answer.graded(),
            exit_code: answer.exit_code,
            open_ended: false,
            witness: None,
            longest_prefix: 0,
        }
    }

    pub fn prefix(lines: &[String]) -> Self {
        Self { lines: lines.to_vec(), exit_code: None, open_ended: true, witness: None, longest_prefix: 0 }
    }
}

impl Guide for Following {
    fn admits(&mut self, trie: &Trie, node: NodeId) -> bool {
        let node = &trie[node];
        let before = node.line_count - node.lines.len();
        let wanted = self.lines.get(before..).unwrap_or_default();
        let matched = node.lines.iter().zip(wanted).take_while(|(printed, given)| matches(printed, given)).count();
        self.longest_prefix = self.longest_prefix.max((before + matched).min(self.lines.len()));
        matched == node.lines.len() || (self.open_ended && matched == wanted.len())
    }

    fn reached_end(&mut self, trie: &Trie, end: NodeId, conditions: &Conditions) -> ControlFlow<Interruption> {
        if trie[end].line_count < self.lines.len()
            || self.exit_code.is_some_and(|code| Some(code) != trie[end].exit_code())
        {
            return ControlFlow::Continue(());
        }
        self.witness = Some(Witness { end, release: conditions.release });
        ControlFlow::Break(Interruption::Satisfied)
    }
}
