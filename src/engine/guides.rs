//! The guides that steer the search. Each turns it into one question: list all orders, follow an
//! answer, time a run, or find how soon a line can print.

use std::{collections::BTreeMap, ops::ControlFlow};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    event_loop::{Conditions, State},
    grade::Answer,
    output::{Order, matches, normalize},
    rule::Release,
    script::{
        effect::{Effect, Queue, Step},
        trie::{NodeId, Trie},
    },
    search::{CutShort, Guide, Interruption},
};

/// A run that shows an order to be possible, given by its last node in the trie.
#[derive(Clone, Copy, Debug)]
pub struct Witness {
    pub end: NodeId,
}

/// How an order was found.
pub struct Found {
    pub witness: Witness,
    /// The releases whose searches found it.
    pub releases: Vec<Release>,
}

/// Lists every order.
pub struct Listing {
    /// The orders so far. Their `node` and `crash` are not filled in.
    pub found: BTreeMap<Order, Found>,
    limit: usize,
    /// Roughly how much memory the orders take.
    bytes: usize,
    /// The ends of runs that are listed already.
    ends: FxHashSet<(NodeId, Release)>,
}

impl Listing {
    const MAX_BYTES: usize = 4 * 1024 * 1024;

    pub fn new(limit: usize) -> Self {
        Self {
            found: BTreeMap::new(),
            limit,
            bytes: 0,
            ends: FxHashSet::default(),
        }
    }
}

impl Guide for Listing {
    fn reached_end(
        &mut self,
        trie: &Trie,
        end: NodeId,
        _: &[State],
        conditions: &Conditions,
    ) -> ControlFlow<Interruption> {
        let release = conditions.release;
        let is_new_end = self.ends.insert((end, release));
        if !is_new_end {
            return ControlFlow::Continue(());
        }
        let order = trie.order(end);
        if !self.found.contains_key(&order) {
            if self.found.len() >= self.limit || self.bytes > Self::MAX_BYTES {
                return ControlFlow::Break(Interruption::CutShort(CutShort::TooManyOrders));
            }
            let line_bytes = |line: &String| line.len() + size_of::<String>();
            self.bytes += order.output.iter().map(line_bytes).sum::<usize>();
        }
        let found = self.found.entry(order).or_insert(Found {
            witness: Witness { end },
            releases: Vec::new(),
        });
        if !found.releases.contains(&release) {
            found.releases.push(release);
        }
        ControlFlow::Continue(())
    }

    fn restart(&mut self) {
        *self = Self::new(self.limit);
    }
}

/// Follows given lines, and prunes a run at its first line that differs.
pub struct Following {
    /// Graded lines, normalized.
    lines: Vec<String>,
    exit_code: Option<u8>,
    /// Whether the run may print anything after the lines.
    open_ended: bool,
    /// A run that printed the lines, once one is found.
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
        Self {
            lines: lines.to_vec(),
            exit_code: None,
            open_ended: true,
            witness: None,
            longest_prefix: 0,
        }
    }
}

impl Guide for Following {
    fn admits(&mut self, trie: &Trie, node: NodeId) -> bool {
        let node = &trie[node];
        let before = node.line_count - node.lines.len();
        let wanted = self.lines.get(before..).unwrap_or_default();
        let matched = node
            .lines
            .iter()
            .zip(wanted)
            .take_while(|(printed, given)| matches(printed, given))
            .count();
        let prefix = (before + matched).min(self.lines.len());
        self.longest_prefix = self.longest_prefix.max(prefix);
        matched == node.lines.len() || (self.open_ended && matched == wanted.len())
    }

    fn reached_end(
        &mut self,
        trie: &Trie,
        end: NodeId,
        _: &[State],
        _: &Conditions,
    ) -> ControlFlow<Interruption> {
        let stops_too_soon = trie[end].line_count < self.lines.len();
        let ends_otherwise = self.exit_code.is_some() && self.exit_code != trie[end].exit_code();
        if stops_too_soon || ends_otherwise {
            return ControlFlow::Continue(());
        }
        self.witness = Some(Witness { end });
        ControlFlow::Break(Interruption::Satisfied)
    }
}

/// A position in a run: a node, and the index of the effect that comes next in its step.
type Position = (NodeId, usize);

/// Replays one run to learn the earliest time of each of its effects.
pub struct Timeline {
    path: Vec<NodeId>,
    /// The earliest time of each position taken by itself, whatever comes later.
    times: FxHashMap<Position, i64>,
    /// The positions where a timer was set or the loop called back. A later race may show that these
    /// were late, so their times are read only at the end of the run.
    milestones: Vec<Position>,
    milestone_times: Option<Vec<i64>>,
}

impl Timeline {
    /// The most milestones. Each is a variable of the zone until the run ends.
    const MAX_MILESTONES: usize = 40;

    pub fn new(trie: &Trie, end: NodeId) -> Self {
        let path = trie.path(end);
        let is_milestone = |effect: &Effect| match effect {
            Effect::Begin { queue, .. } => !matches!(queue, Queue::Tick | Queue::Microtask),
            other => matches!(other, Effect::SetTimer { .. }),
        };
        let mut milestones = Vec::new();
        for &node in &path {
            for (index, effect) in trie[node].result.effects.iter().enumerate() {
                if is_milestone(effect) && milestones.len() < Self::MAX_MILESTONES {
                    milestones.push((node, index + 1));
                }
            }
        }
        Self {
            path,
            times: FxHashMap::default(),
            milestones,
            milestone_times: None,
        }
    }

    /// Whether the replay reached the end of the run.
    pub fn is_complete(&self) -> bool {
        self.milestone_times.is_some()
    }

    /// The time just before an effect, in milliseconds from the start. The index after the last
    /// effect stands for the end of the step.
    pub fn before(&self, node: NodeId, effect: usize) -> Option<i64> {
        let position = (node, effect);
        let milestone = self.milestones.iter().position(|known| *known == position);
        let milestone_time = milestone.and_then(|index| self.milestone_times.as_ref()?.get(index));
        milestone_time.or(self.times.get(&position)).copied()
    }
}

impl Guide for Timeline {
    fn tries(&mut self, trie: &Trie, from: NodeId, step: Step) -> bool {
        let next_on_path = self.path.get(trie[from].depth as usize);
        next_on_path.is_some_and(|next| trie[*next].step == step)
    }

    fn observe(&mut self, _: &Trie, node: NodeId, effect: usize, state: &mut State) {
        let elapsed = state.least_elapsed().unwrap_or_default();
        self.times
            .entry((node, effect))
            .and_modify(|time| *time = elapsed.min(*time))
            .or_insert(elapsed);
        if self.milestones.contains(&(node, effect)) {
            state.remember_now();
        }
    }

    fn reached_end(
        &mut self,
        _: &Trie,
        _: NodeId,
        states: &[State],
        _: &Conditions,
    ) -> ControlFlow<Interruption> {
        self.milestone_times = states.iter().map(State::remembered_times).min();
        ControlFlow::Break(Interruption::Satisfied)
    }
}

/// Finds the earliest time at which any run prints a line, and the step that does.
pub struct Soonest<'a> {
    pub line: &'a str,
    pub found: Option<(i64, NodeId)>,
}

impl Guide for Soonest<'_> {
    fn observe(&mut self, trie: &Trie, node: NodeId, effect: usize, state: &mut State) {
        if let Some(Effect::Print { text, .. }) = trie[node].result.effects.get(effect)
            && text.lines().any(|printed| normalize(printed) == self.line)
        {
            let candidate = (state.least_elapsed().unwrap_or_default(), node);
            if self.found.is_none_or(|found| candidate < found) {
                self.found = Some(candidate);
            }
        }
    }

    fn reached_end(
        &mut self,
        _: &Trie,
        _: NodeId,
        _: &[State],
        _: &Conditions,
    ) -> ControlFlow<Interruption> {
        ControlFlow::Continue(())
    }
}
