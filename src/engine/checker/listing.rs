//! Lists the orders of a program, and tells whether they are stable.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Checker, Coverage, MAX_TRANSITIONS};
use crate::engine::{
    guides::{Listing, Witness},
    output::Order,
    refusal::{Cause, Refusal},
    rule::{Bounds, Release, Rule},
    script::effect::Effect,
    search::{CutShort, LONG_SPIN, SHORT_SPIN},
};

const MAX_ORDERS: usize = 5_040;
/// The limits of `first_orders`, which are enough to find what a program is refused for.
const FIRST_ORDERS: usize = 24;
const FIRST_TRANSITIONS: usize = 1_500_000;

/// The orders that a search found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Orders {
    pub orders: Vec<Order>,
    /// Why there may be more. `None` if the list is complete.
    pub cut_short: Option<CutShort>,
}

/// What is graded of an order: its output and its exit code.
type Graded = (Vec<String>, u8);

impl Checker {
    /// Every order that Node can print.
    pub fn orders(&mut self, rule: Rule) -> Result<Orders, Refusal> {
        self.some_orders(rule, MAX_ORDERS)
    }

    /// At most `limit` orders.
    pub(in crate::engine) fn some_orders(
        &mut self,
        rule: Rule,
        limit: usize,
    ) -> Result<Orders, Refusal> {
        let (orders, _) = self.list(rule, limit, MAX_TRANSITIONS)?;
        Ok(orders)
    }

    /// Every order, with a run that prints it.
    pub(in crate::engine) fn witnessed_orders(
        &mut self,
        rule: Rule,
    ) -> Result<(Orders, Vec<Witness>), Refusal> {
        self.list(rule, MAX_ORDERS, MAX_TRANSITIONS)
    }

    /// The first few orders. This is cheap however many the program has.
    pub fn first_orders(&mut self, rule: Rule) -> Result<Orders, Refusal> {
        let (orders, _) = self.list(rule, FIRST_ORDERS, FIRST_TRANSITIONS)?;
        Ok(orders)
    }

    /// Whether the orders stay the same with the bounds narrowed and doubled.
    pub fn is_stable(&mut self) -> Result<bool, Refusal> {
        // Wider bounds only ever add orders, so the standard ones lie between these two.
        let narrowed = self.all_graded(Bounds::NARROWED)?;
        Ok(narrowed.is_some() && narrowed == self.all_graded(Bounds::DOUBLED)?)
    }

    /// `None` if the list was cut short.
    fn all_graded(&mut self, bounds: Bounds) -> Result<Option<Vec<Graded>>, Refusal> {
        let Orders { orders, cut_short } = self.orders(Rule::default().with_bounds(bounds))?;
        if cut_short.is_some() {
            return Ok(None);
        }
        let graded = orders
            .into_iter()
            .map(|order| (order.output, order.exit_code));
        Ok(Some(graded.collect()))
    }

    fn list(
        &mut self,
        rule: Rule,
        max_orders: usize,
        transitions: usize,
    ) -> Result<(Orders, Vec<Witness>), Refusal> {
        let mut listing = Listing::new(max_orders);
        let coverage = self.search_within(rule, SHORT_SPIN, transitions, &mut listing)?;
        let cut_short = coverage.cut_short;
        if self.spins && cut_short.is_none() {
            // How long a spin lasts depends on the machine, so the output must not depend on it.
            let mut longer = Listing::new(max_orders);
            let longer_coverage = self.search_within(rule, LONG_SPIN, transitions, &mut longer)?;
            if longer_coverage.cut_short.is_some() || !longer.found.keys().eq(listing.found.keys())
            {
                return Err(self.spin_refusal());
            }
        }

        let mut orders = Vec::with_capacity(listing.found.len());
        let mut witnesses = Vec::with_capacity(listing.found.len());
        for (order, found) in listing.found {
            orders.push(Order {
                node: node_lines(&coverage, &found.releases, rule),
                crash: self.trie()[found.witness.end].crash(),
                ..order
            });
            witnesses.push(found.witness);
        }
        Ok((Orders { orders, cut_short }, witnesses))
    }

    /// Refuses a program whose output depends on the length of a spin, at the line that spins.
    fn spin_refusal(&self) -> Refusal {
        let effects = self.trie().results().flat_map(|result| &result.effects);
        let lines = effects.filter_map(|effect| match effect {
            Effect::Scheduled { api, line, .. } if api == "setImmediate" => Some(*line),
            _ => None,
        });
        let line = lines.take(SHORT_SPIN as usize).last().unwrap_or_default();
        Refusal::new(Cause::MachineSpeed, "setImmediate", line)
    }
}

/// The Node lines that can print an order which was found under these releases.
fn node_lines(coverage: &Coverage, found_under: &[Release], rule: Rule) -> Vec<u8> {
    let lines: BTreeSet<u8> = coverage
        .releases
        .iter()
        .filter(|(_, searched)| found_under.contains(searched))
        .flat_map(|(release, _)| release.node_lines())
        .copied()
        .filter(|line| rule.node.is_none_or(|only| only == *line))
        .collect();
    Vec::from_iter(lines)
}
