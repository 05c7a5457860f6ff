//! Proposes other delays for a program whose orders hang on where the bounds were drawn.

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use super::{
    delays::{self, Delay},
    scales::{self, LONGEST, SHORTEST, Scale},
};
use crate::engine::{
    Bounds, Checker, Order, Orders, Program, Refusal, Rule, script::prepare::Mode,
};

/// For each of three parts: the program as it is, the guarantee and the race.
const TIME_LIMIT: Duration = Duration::from_millis(200);
/// A program with more distinct delays is no exercise, and would take too long.
const MAX_DELAYS: usize = 24;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StableRewrite {
    pub source: String,
    pub changes: Vec<DelayChange>,
    /// How many orders the new source has.
    pub orders: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DelayChange {
    pub line: u32,
    pub from: u64,
    pub to: u64,
}

/// Up to two stable rewrites: the delays spread into a guarantee, then drawn together into a race.
/// None if the program is stable already.
pub fn stable_rewrites(program: &Program) -> Result<Vec<StableRewrite>, Refusal> {
    let deadline = Instant::now() + TIME_LIMIT;
    let possible = match orders_if_unstable(program, deadline) {
        Ok(Some(possible)) => possible,
        // A refusal for this short limit says nothing about the program.
        Err(refusal) if Instant::now() < deadline => return Err(refusal),
        _ => return Ok(Vec::new()),
    };
    let mut literals = delays::literals(&program.source);
    literals.retain(|literal| (SHORTEST + 1..=LONGEST).contains(&literal.ms));
    let delays = Vec::from_iter(BTreeSet::from_iter(
        literals.iter().map(|literal| literal.ms),
    ));
    if delays.is_empty() || delays.len() > MAX_DELAYS {
        return Ok(Vec::new());
    }

    let search = Search {
        program,
        literals,
        delays,
        possible,
    };
    let guarantee = search.guarantee();
    let race = search.race(guarantee.as_ref().map_or(1, |guarantee| guarantee.orders));
    Ok(guarantee.into_iter().chain(race).collect())
}

/// The orders under the widest bounds.
fn orders_if_unstable(program: &Program, deadline: Instant) -> Result<Option<Orders>, Refusal> {
    let mut checker = Checker::with_mode(program, Mode::Faithful, deadline)?;
    if checker.is_stable()? {
        Ok(None)
    } else {
        checker
            .orders(Rule {
                bounds: Bounds::DOUBLED,
                node: None,
            })
            .map(Some)
    }
}

struct Search<'program> {
    program: &'program Program,
    literals: Vec<Delay>,
    /// The literals' distinct values, ascending. Equal literals change together.
    delays: Vec<u64>,
    possible: Orders,
}

impl Search<'_> {
    /// Moving every delay shows how few orders can be had: a race that no delay decides will stay.
    /// Then the smallest change that does as well is looked for.
    fn guarantee(&self) -> Option<StableRewrite> {
        let deadline = Instant::now() + TIME_LIMIT;
        let settles = |found: &StableRewrite| {
            self.possible.cut_short.is_some() || found.orders < self.possible.orders.len()
        };
        let mut widest: Option<StableRewrite> = None;
        for found in self
            .stable(scales::all_apart(&self.delays), deadline)
            .filter(settles)
        {
            let is_certain = found.orders == 1;
            if widest
                .as_ref()
                .is_none_or(|best| found.orders < best.orders)
            {
                widest = Some(found);
            }
            if is_certain {
                break;
            }
        }

        let mut smaller = scales::some_apart(&self.delays);
        smaller.retain(|scale| {
            widest
                .as_ref()
                .is_none_or(|best| self.changed(scale).count() < best.changes.len())
        });
        let does_as_well = |found: &StableRewrite| {
            widest
                .as_ref()
                .is_none_or(|best| found.orders <= best.orders)
        };
        let smallest = self
            .stable(smaller, deadline)
            .filter(settles)
            .find(does_as_well);
        smallest.or(widest)
    }

    fn race(&self, orders_without: usize) -> Option<StableRewrite> {
        let scales = scales::some_together(&self.delays);
        self.stable(scales, Instant::now() + TIME_LIMIT)
            .find(|found| found.orders > orders_without)
    }

    /// The rewrites that work, from the fewest changes up.
    fn stable(
        &self,
        mut scales: Vec<Scale>,
        deadline: Instant,
    ) -> impl Iterator<Item = StableRewrite> {
        let mut seen = BTreeSet::from([self.delays.clone()]);
        scales.retain(|scale| seen.insert(scale.clone()));
        scales.sort_by_cached_key(|scale| self.changed(scale).count());
        let in_time = scales
            .into_iter()
            .take_while(move |_| Instant::now() < deadline);
        in_time.filter_map(move |scale| self.verified(&scale, deadline))
    }

    /// The literals that a scale changes, each with its new value.
    fn changed(&self, scale: &[u64]) -> impl DoubleEndedIterator<Item = (&Delay, u64)> {
        let placed =
            |literal: &Delay| scale[self.delays.partition_point(|delay| *delay < literal.ms)];
        self.literals
            .iter()
            .map(move |literal| (literal, placed(literal)))
            .filter(|(literal, to)| literal.ms != *to)
    }

    fn verified(&self, scale: &[u64], deadline: Instant) -> Option<StableRewrite> {
        let mut program = self.program.clone();
        for (literal, to) in self.changed(scale).rev() {
            program
                .source
                .replace_range(literal.range.clone(), &to.to_string());
        }
        let mut checker = Checker::with_mode(&program, Mode::Faithful, deadline).ok()?;
        let Orders { orders, cut_short } = checker.orders(Rule::default()).ok()?;
        let works = cut_short.is_none()
            && orders.iter().all(|order| self.was_possible(order, scale))
            && checker.is_stable().ok()?;
        let changes = self.changed(scale).map(|(literal, to)| DelayChange {
            line: literal.line,
            from: literal.ms,
            to,
        });
        works.then(|| StableRewrite {
            source: program.source,
            changes: changes.collect(),
            orders: orders.len(),
        })
    }

    /// A rewrite may only choose among the author's orders; it must not make another program of theirs.
    fn was_possible(&self, order: &Order, scale: &[u64]) -> bool {
        // A program may print its delays.
        let is_same_word = |old: &str, new: &str| {
            old == new
                || self
                    .delays
                    .iter()
                    .zip(scale)
                    .any(|(from, to)| old.parse() == Ok(*from) && new.parse() == Ok(*to))
        };
        let new = words(order);
        self.possible.cut_short.is_some()
            || self.possible.orders.iter().map(words).any(|old| {
                old.len() == new.len()
                    && old
                        .iter()
                        .zip(&new)
                        .all(|(old, new)| is_same_word(old, new))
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
