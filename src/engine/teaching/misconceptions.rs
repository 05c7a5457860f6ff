//! Recognises a wrong belief: the answer is checked against the engine with that one rule changed.
//! The changes themselves are in `node/beliefs.js`.

use std::time::{Duration, Instant};

use crate::engine::{Answer, Checker, Order, Program, Rule, script::syntax::Variation};

/// For all beliefs together. One that runs out of time is not claimed.
const TIME_LIMIT: Duration = Duration::from_millis(400);
const ORDERS_PER_BELIEF: usize = 6;

pub struct Misconception {
    pub id: &'static str,
    /// It can change a run only if the source has one word of each group.
    needs: &'static [&'static [&'static str]],
    /// It includes narrower ones, and is claimed only if none of those is.
    broad: bool,
}

const TIMEOUT: &[&str] = &["setTimeout"];
const IMMEDIATE: &[&str] = &["setImmediate"];
const TICK: &[&str] = &["nextTick"];
const PROMISE: &[&str] = &["Promise", "await", "then", "queueMicrotask"];

const fn narrow(id: &'static str, needs: &'static [&'static [&'static str]]) -> Misconception {
    Misconception { id, needs, broad: false }
}

pub const MISCONCEPTIONS: [Misconception; 17] = [
    narrow("timers-interrupt", &[TIMEOUT, &["while", "for"]]),
    narrow("timers-beat-immediates", &[TIMEOUT, IMMEDIATE]),
    narrow("zero-timeout-at-once", &[TIMEOUT]),
    narrow("nested-immediate-same-phase", &[IMMEDIATE]),
    narrow("immediate-at-once", &[IMMEDIATE]),
    narrow("immediates-beat-timers", &[TIMEOUT, IMMEDIATE]),
    narrow("io-at-once", &[&["fs", "crypto", "dns"]]),
    narrow("promises-beat-ticks", &[TICK, PROMISE]),
    narrow("ticks-always-first", &[TICK, PROMISE]),
    narrow("microtasks-between-phases", &[&["nextTick", "Promise", "await", "then", "queueMicrotask"]]),
    narrow("tick-at-once", &[TICK]),
    narrow("promises-at-once", &[PROMISE]),
    narrow("executor-later", &[&["new Promise"]]),
    Misconception { id: "delays-ignored", needs: &[TIMEOUT], broad: true },
    Misconception { id: "written-order", needs: &[], broad: true },
    Misconception { id: "ticks-are-microtasks", needs: &[TICK, PROMISE], broad: true },
    Misconception { id: "one-queue", needs: &[&["setTimeout", "setImmediate"]], broad: true },
];

impl Misconception {
    fn checker(&self, program: &Program, deadline: Instant) -> Option<Checker> {
        let applies = self.needs.iter().all(|group| group.iter().any(|word| program.source.contains(word)));
        let mut checker =
            Checker::with_variation(program, Variation::Belief(applies.then_some(self.id)?), deadline).ok()?;
        checker.conditions.drains_between_callbacks = self.id != "microtasks-between-phases";
        Some(checker)
    }
}

/// The beliefs under which the whole of a wrong answer is a valid order, and the `real` orders are not:
/// a belief that merely allows the mistake is no reason to have made it.
pub fn behind(program: &Program, answer: &Answer, real: &[Order]) -> Vec<String> {
    let deadline = Instant::now() + TIME_LIMIT;
    let mut found = Vec::new();
    for belief in &MISCONCEPTIONS {
        if belief.broad && !found.is_empty() {
            break;
        }
        if belief.checker(program, deadline).is_some_and(|mut checker| {
            let mut can_print = |answer: &Answer| checker.can_print(Rule::default(), answer) == Ok(true);
            can_print(answer)
                && !real
                    .iter()
                    .take(ORDERS_PER_BELIEF)
                    .all(|order| can_print(&Answer { lines: order.output.clone(), exit_code: None }))
        }) {
            found.push(belief.id.to_owned());
        }
    }
    found
}

/// What each belief would expect the program to print.
pub fn expectations(program: &Program) -> Vec<Order> {
    let deadline = Instant::now() + TIME_LIMIT;
    let listed = MISCONCEPTIONS
        .iter()
        .filter_map(|belief| belief.checker(program, deadline)?.some_orders(Rule::default(), ORDERS_PER_BELIEF).ok());
    listed.flat_map(|listed| listed.orders).collect()
}
