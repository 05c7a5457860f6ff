//! Recognises a misconception: the answer is checked against the engine with that one rule changed.
//! The changes themselves are in `node/misconceptions.js`.

use std::time::{Duration, Instant};

use super::Concept;
use crate::engine::{Answer, Checker, Order, Program, Rule, grade, script::prepare::Mode};

/// For all misconceptions together. One that runs out of time is not claimed.
const TIME_LIMIT: Duration = Duration::from_millis(400);
const ORDERS_PER_MISCONCEPTION: usize = 6;

pub struct Misconception {
    pub id: &'static str,
    pub concept: Concept,
    /// It can change a run only if the source has one word of each group.
    needs: &'static [&'static [&'static str]],
    /// It includes narrower ones, and is claimed only if none of those is.
    broad: bool,
}

const TIMEOUT: &[&str] = &["setTimeout"];
const IMMEDIATE: &[&str] = &["setImmediate"];
const TICK: &[&str] = &["nextTick"];
const PROMISE: &[&str] = &["Promise", "await", "then", "queueMicrotask"];

const fn narrow(
    id: &'static str,
    concept: Concept,
    needs: &'static [&'static [&'static str]],
) -> Misconception {
    Misconception {
        id,
        concept,
        needs,
        broad: false,
    }
}

pub static MISCONCEPTIONS: [Misconception; 17] = [
    narrow(
        "timers-interrupt",
        Concept::CallStack,
        &[TIMEOUT, &["while", "for"]],
    ),
    narrow(
        "timers-beat-immediates",
        Concept::TimeoutVsImmediate,
        &[TIMEOUT, IMMEDIATE],
    ),
    narrow("zero-timeout-at-once", Concept::Timers, &[TIMEOUT]),
    narrow(
        "nested-immediate-same-phase",
        Concept::TimeoutVsImmediate,
        &[IMMEDIATE],
    ),
    narrow("immediate-at-once", Concept::Phases, &[IMMEDIATE]),
    narrow(
        "immediates-beat-timers",
        Concept::Phases,
        &[TIMEOUT, IMMEDIATE],
    ),
    narrow(
        "io-at-once",
        Concept::ThreadPool,
        &[&["fs", "crypto", "dns"]],
    ),
    narrow("promises-beat-ticks", Concept::NextTick, &[TICK, PROMISE]),
    narrow("ticks-always-first", Concept::NextTick, &[TICK, PROMISE]),
    narrow(
        "microtasks-between-phases",
        Concept::NextTick,
        &[&["nextTick", "Promise", "await", "then", "queueMicrotask"]],
    ),
    narrow("tick-at-once", Concept::NextTick, &[TICK]),
    narrow("promises-at-once", Concept::Promises, &[PROMISE]),
    narrow("executor-later", Concept::Promises, &[&["new Promise"]]),
    Misconception {
        id: "delays-ignored",
        concept: Concept::Timers,
        needs: &[TIMEOUT],
        broad: true,
    },
    Misconception {
        id: "written-order",
        concept: Concept::CallStack,
        needs: &[],
        broad: true,
    },
    Misconception {
        id: "ticks-are-microtasks",
        concept: Concept::NextTick,
        needs: &[TICK, PROMISE],
        broad: true,
    },
    Misconception {
        id: "one-queue",
        concept: Concept::Promises,
        needs: &[&["setTimeout", "setImmediate"]],
        broad: true,
    },
];

impl Misconception {
    pub fn find(id: &str) -> Option<&'static Self> {
        MISCONCEPTIONS
            .iter()
            .find(|misconception| misconception.id == id)
    }

    /// Whether every order that the misconception expects is impossible, so that a right answer shows it is not held.
    pub fn is_refuted_by(&self, program: &Program, real: &[Order]) -> bool {
        let expected = self.expectations(program);
        let is_real = |order: &Order| {
            grade(
                real,
                &Answer {
                    lines: order.output.clone(),
                    exit_code: None,
                },
            )
            .is_valid()
        };
        !expected.is_empty() && !expected.iter().any(is_real)
    }

    /// What someone who holds the misconception would answer; nothing if it has no bearing on the program.
    pub fn expectations(&self, program: &Program) -> Vec<Order> {
        self.expected(program, Instant::now() + TIME_LIMIT)
    }

    fn expected(&self, program: &Program, deadline: Instant) -> Vec<Order> {
        let listed = self
            .checker(program, deadline)
            .map(|mut checker| checker.some_orders(Rule::default(), ORDERS_PER_MISCONCEPTION));
        listed
            .and_then(Result::ok)
            .map(|listed| listed.orders)
            .unwrap_or_default()
    }

    fn checker(&self, program: &Program, deadline: Instant) -> Option<Checker> {
        let applies = self
            .needs
            .iter()
            .all(|group| group.iter().any(|word| program.source.contains(word)));
        let mut checker = Checker::with_mode(
            program,
            Mode::Misconception(applies.then_some(self.id)?),
            deadline,
        )
        .ok()?;
        checker.conditions.drains_between_callbacks = self.id != "microtasks-between-phases";
        Some(checker)
    }
}

/// The misconceptions under which the whole of a wrong answer is a valid order, and the `real` orders are not:
/// a misconception that merely allows the mistake is no reason to have made it.
pub fn behind(program: &Program, answer: &Answer, real: &[Order]) -> Vec<String> {
    let deadline = Instant::now() + TIME_LIMIT;
    let mut found = Vec::new();
    for misconception in &MISCONCEPTIONS {
        if misconception.broad && !found.is_empty() {
            break;
        }
        if misconception
            .checker(program, deadline)
            .is_some_and(|mut checker| {
                let mut can_print =
                    |answer: &Answer| checker.can_print(Rule::default(), answer) == Ok(true);
                can_print(answer)
                    && !real.iter().take(ORDERS_PER_MISCONCEPTION).all(|order| {
                        can_print(&Answer {
                            lines: order.output.clone(),
                            exit_code: None,
                        })
                    })
            })
        {
            found.push(misconception.id.to_owned());
        }
    }
    found
}

/// What each misconception would expect the program to print.
pub fn expectations(program: &Program) -> Vec<Order> {
    let deadline = Instant::now() + TIME_LIMIT;
    MISCONCEPTIONS
        .iter()
        .flat_map(|misconception| misconception.expected(program, deadline))
        .collect()
}
