//! Proposes stable rewrites: other delays for a program whose orders depend on where the bounds
//! were drawn. `literals` finds the delays, `candidates` suggests new values, and the engine checks each.

mod candidates;
mod literals;

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use self::{candidates::Candidate, literals::Literal};
use crate::engine::{
    Bounds, Checker, Order, Orders, Program, Refusal, Rule, script::prepare::Mode,
};

/// The time for each of three parts: the program as it is, the guarantee and the race.
const TIME_LIMIT: Duration = Duration::from_millis(200);
/// The most distinct delays. A program with more is no exercise, and would take too long.
const MAX_DELAYS: usize = 24;

/// A program with other delays, which is stable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StableRewrite {
    pub source: String,
    pub changes: Vec<DelayChange>,
    /// How many orders the new source has.
    pub orders: usize,
}

/// One literal that a rewrite changes, in milliseconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DelayChange {
    pub line: u32,
    pub from: u64,
    pub to: u64,
}

/// Up to two stable rewrites: the delays spread into a guarantee, then drawn together into a race.
/// There are none if the program is stable already.
pub fn stable_rewrites(program: &Program) -> Result<Vec<StableRewrite>, Refusal> {
    let deadline = Instant::now() + TIME_LIMIT;
    let possible = match orders_if_unstable(program, deadline) {
        Ok(Some(possible)) => possible,
        // A refusal for this short limit says nothing about the program.
        Err(refusal) if Instant::now() < deadline => return Err(refusal),
        _ => return Ok(Vec::new()),
    };
    let mut literals = literals::find(&program.source);
    literals.retain(|literal| candidates::is_adjustable(literal.ms));
    let distinct: BTreeSet<u64> = literals.iter().map(|literal| literal.ms).collect();
    let delays = Vec::from_iter(distinct);
    if delays.is_empty() || delays.len() > MAX_DELAYS {
        return Ok(Vec::new());
    }

    let stabilizer = Stabilizer {
        program,
        literals,
        delays,
        possible,
    };
    let guarantee = stabilizer.guarantee();
    let race = stabilizer.race(guarantee.as_ref().map_or(1, |guarantee| guarantee.orders));
    Ok(guarantee.into_iter().chain(race).collect())
}

/// The orders under the widest bounds, or `None` for a stable program.
fn orders_if_unstable(program: &Program, deadline: Instant) -> Result<Option<Orders>, Refusal> {
    let mut checker = Checker::with_mode(program, Mode::Faithful, deadline)?;
    if checker.is_stable()? {
        return Ok(None);
    }
    checker
        .orders(Rule::default().with_bounds(Bounds::DOUBLED))
        .map(Some)
}

/// An unstable program, and what is known about it.
struct Stabilizer<'program> {
    program: &'program Program,
    literals: Vec<Literal>,
    /// The literals' distinct values, ascending. Equal literals change together.
    delays: Vec<u64>,
    /// Its orders under the widest bounds.
    possible: Orders,
}

impl Stabilizer<'_> {
    /// The rewrite with the fewest orders, and among those with the fewest changes.
    fn guarantee(&self) -> Option<StableRewrite> {
        let deadline = Instant::now() + TIME_LIMIT;
        let widest = self.widest(deadline);
        let most_changes = widest
            .as_ref()
            .map_or(usize::MAX, |widest| widest.changes.len());
        let most_orders = widest.as_ref().map_or(usize::MAX, |widest| widest.orders);

        let mut smaller = candidates::some_apart(&self.delays);
        smaller.retain(|candidate| self.changed(candidate).count() < most_changes);
        let smallest = self
            .rewrites(smaller, deadline)
            .find(|rewrite| self.removes_orders(rewrite) && rewrite.orders <= most_orders);
        smallest.or(widest)
    }

    /// The best rewrite that moves all delays apart. It shows how few orders can be had, since a
    /// race that no delay decides will stay.
    fn widest(&self, deadline: Instant) -> Option<StableRewrite> {
        let mut best: Option<StableRewrite> = None;
        for rewrite in self.rewrites(candidates::all_apart(&self.delays), deadline) {
            if !self.removes_orders(&rewrite) {
                continue;
            }
            let has_one_order = rewrite.orders == 1;
            if best
                .as_ref()
                .is_none_or(|best| rewrite.orders < best.orders)
            {
                best = Some(rewrite);
            }
            if has_one_order {
                break;
            }
        }
        best
    }

    fn removes_orders(&self, rewrite: &StableRewrite) -> bool {
        self.possible.cut_short.is_some() || rewrite.orders < self.possible.orders.len()
    }

    /// The smallest rewrite that draws delays together and has more than this many orders.
    fn race(&self, orders_without: usize) -> Option<StableRewrite> {
        let candidates = candidates::some_together(&self.delays);
        self.rewrites(candidates, Instant::now() + TIME_LIMIT)
            .find(|rewrite| rewrite.orders > orders_without)
    }

    /// The rewrites that work, from the fewest changes up.
    fn rewrites(
        &self,
        mut candidates: Vec<Candidate>,
        deadline: Instant,
    ) -> impl Iterator<Item = StableRewrite> {
        let mut seen = BTreeSet::from([self.delays.clone()]);
        candidates.retain(|candidate| seen.insert(candidate.clone()));
        candidates.sort_by_cached_key(|candidate| self.changed(candidate).count());
        let in_time = candidates
            .into_iter()
            .take_while(move |_| Instant::now() < deadline);
        in_time.filter_map(move |candidate| self.verified(&candidate, deadline))
    }

    /// The literals that a candidate changes, each with its new value.
    fn changed(&self, candidate: &[u64]) -> impl DoubleEndedIterator<Item = (&Literal, u64)> {
        let new_value =
            |literal: &Literal| candidate[self.delays.partition_point(|delay| *delay < literal.ms)];
        self.literals
            .iter()
            .map(move |literal| (literal, new_value(literal)))
            .filter(|(literal, to)| literal.ms != *to)
    }

    /// The rewrite for a candidate, if it is stable and prints only what the original could.
    fn verified(&self, candidate: &[u64], deadline: Instant) -> Option<StableRewrite> {
        let mut program = self.program.clone();
        for (literal, to) in self.changed(candidate).rev() {
            program
                .source
                .replace_range(literal.range.clone(), &to.to_string());
        }
        let mut checker = Checker::with_mode(&program, Mode::Faithful, deadline).ok()?;
        let Orders { orders, cut_short } = checker.orders(Rule::default()).ok()?;
        let is_possible = |order| self.was_possible(order, candidate);
        if cut_short.is_some() || !orders.iter().all(is_possible) || !checker.is_stable().ok()? {
            return None;
        }
        let changes = self.changed(candidate).map(|(literal, to)| DelayChange {
            line: literal.line,
            from: literal.ms,
            to,
        });
        Some(StableRewrite {
            source: program.source,
            changes: changes.collect(),
            orders: orders.len(),
        })
    }

    /// Whether the original can print this order. A rewrite may only choose among the author's orders.
    fn was_possible(&self, order: &Order, candidate: &[u64]) -> bool {
        if self.possible.cut_short.is_some() {
            return true;
        }
        // A program may print its delays.
        let is_changed_delay = |old: &str, new: &str| {
            let mut changes = self.delays.iter().zip(candidate);
            changes.any(|(from, to)| old.parse() == Ok(*from) && new.parse() == Ok(*to))
        };
        let new_words = words(order);
        self.possible.orders.iter().map(words).any(|old_words| {
            let mut pairs = old_words.iter().zip(&new_words);
            old_words.len() == new_words.len()
                && pairs.all(|(old, new)| old == new || is_changed_delay(old, new))
        })
    }
}

/// The output, cut wherever a number begins or ends.
fn words(order: &Order) -> Vec<&str> {
    let mut words = Vec::new();
    for mut rest in order.output.iter().map(String::as_str) {
        while let Some(first) = rest.chars().next() {
            let end = rest
                .find(|next: char| next.is_ascii_digit() != first.is_ascii_digit())
                .unwrap_or(rest.len());
            words.push(&rest[..end]);
            rest = &rest[end..];
        }
    }
    words
}
