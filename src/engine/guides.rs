//! The questions that the search answers.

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

/// A run that shows an order to be possible.
#[derive(Clone, Copy, Debug)]
pub struct Witness {
    pub end: NodeId,
}

/// Lists every order.
pub struct Listing {
    /// Keyed by orders with no Node lines.
    pub found: BTreeMap<Order, (Witness, Vec<Release>)>,
    limit: usize,
    bytes: usize,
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
        if self.ends.insert((end, release)) {
            let order = trie.order(end);
            if !self.found.contains_key(&order) {
                if self.found.len() >= self.limit || self.bytes > Self::MAX_BYTES {
                    return ControlFlow::Break(Interruption::CutShort(CutShort::TooManyOrders));
                }
                self.bytes += order
                    .output
                    .iter()
                    .map(|line| line.len() + size_of::<String>())
                    .sum::<usize>();
            }
            let (_, releases) = self
                .found
                .entry(order)
                .or_insert((Witness { end }, Vec::new()));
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
        self.longest_prefix = self
            .longest_prefix
            .max((before + matched).min(self.lines.len()));
        matched == node.lines.len() || (self.open_ended && matched == wanted.len())
    }

    fn reached_end(
        &mut self,
        trie: &Trie,
        end: NodeId,
        _: &[State],
        _: &Conditions,
    ) -> ControlFlow<Interruption> {
        if trie[end].line_count < self.lines.len()
            || self
                .exit_code
                .is_some_and(|code| Some(code) != trie[end].exit_code())
        {
            return ControlFlow::Continue(());
        }
        self.witness = Some(Witness { end });
        ControlFlow::Break(Interruption::Satisfied)
    }
}

/// Replays one run to learn the earliest time of each of its effects.
pub struct Timeline {
    path: Vec<NodeId>,
    /// Each by itself, whatever comes later.
    times: FxHashMap<(NodeId, usize), i64>,
    /// Where a timer was set or the loop called back. A later race may show that these were late.
    milestones: Vec<(NodeId, usize)>,
    milestone_times: Option<Vec<i64>>,
}

impl Timeline {
    /// Each is a variable of the zone until the run ends.
    const MILESTONES: usize = 40;

    pub fn new(trie: &Trie, end: NodeId) -> Self {
        let path = trie.path(end);
        let is_milestone = |effect: &Effect| match effect {
            Effect::Begin { queue, .. } => !matches!(queue, Queue::Tick | Queue::Microtask),
            other => matches!(other, Effect::SetTimer { .. }),
        };
        let after_effects = path.iter().flat_map(|node| {
            (1..)
                .zip(&trie[*node].result.effects)
                .map(move |(after, effect)| (*node, after, effect))
        });
        let milestones = after_effects
            .filter(|(.., effect)| is_milestone(effect))
            .map(|(node, after, _)| (node, after))
            .take(Self::MILESTONES)
            .collect();
        Self {
            path,
            times: FxHashMap::default(),
            milestones,
            milestone_times: None,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.milestone_times.is_some()
    }

    /// In milliseconds from the start. The index after the last effect is the end of the step.
    pub fn before(&self, node: NodeId, effect: usize) -> Option<i64> {
        let milestone = self
            .milestones
            .iter()
            .position(|known| *known == (node, effect));
        milestone
            .and_then(|index| self.milestone_times.as_ref()?.get(index))
            .or(self.times.get(&(node, effect)))
            .copied()
    }
}

impl Guide for Timeline {
    fn tries(&mut self, trie: &Trie, from: NodeId, step: Step) -> bool {
        self.path
            .get(trie[from].depth as usize)
            .is_some_and(|next| trie[*next].step == step)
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
            self.found = Some(self.found.map_or(candidate, |found| found.min(candidate)));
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
