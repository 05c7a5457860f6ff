//! Recognises a misconception: the answer is checked against the engine with that one rule changed.
//! The changes themselves are in `node/misconceptions.js`.

use std::time::{Duration, Instant};

use super::Concept;
use crate::engine::{Answer, Checker, Order, Program, Rule, grade, script::prepare::Mode};

/// The time for all misconceptions together. One that runs out of it is not claimed.
const TIME_LIMIT: Duration = Duration::from_millis(400);
const ORDERS_PER_MISCONCEPTION: usize = 6;

/// A wrong idea of how the loop works.
pub struct Misconception {
    pub id: &'static str,
    pub concept: Concept,
    /// Groups of words. It can change a run only if the source has one word of each group.
    keywords: Keywords,
    /// Whether it includes narrower ones. It is then claimed only if none of those is.
    broad: bool,
}

type Keywords = &'static [&'static [&'static str]];

const TIMEOUT: &[&str] = &["setTimeout"];
const IMMEDIATE: &[&str] = &["setImmediate"];
const TICK: &[&str] = &["nextTick"];
const PROMISE: &[&str] = &["Promise", "await", "then", "queueMicrotask"];

const fn narrow(id: &'static str, concept: Concept, keywords: Keywords) -> Misconception {
    Misconception {
        id,
        concept,
        keywords,
        broad: false,
    }
}

const fn broad(id: &'static str, concept: Concept, keywords: Keywords) -> Misconception {
    Misconception {
        id,
        concept,
        keywords,
        broad: true,
    }
}

/// Every misconception, in the order in which they are tried. The broad ones come last.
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
    broad("delays-ignored", Concept::Timers, &[TIMEOUT]),
    broad("written-order", Concept::CallStack, &[]),
    broad("ticks-are-microtasks", Concept::NextTick, &[TICK, PROMISE]),
    broad(
        "one-queue",
        Concept::Promises,
        &[&["setTimeout", "setImmediate"]],
    ),
];

/// Those that a `select` drew its options from before options were stored. Never add to it.
pub const FIRST_MISCONCEPTIONS: [&str; 17] = [
    "timers-interrupt",
    "timers-beat-immediates",
    "zero-timeout-at-once",
    "nested-immediate-same-phase",
    "immediate-at-once",
    "immediates-beat-timers",
    "io-at-once",
    "promises-beat-ticks",
    "ticks-always-first",
    "microtasks-between-phases",
    "tick-at-once",
    "promises-at-once",
    "executor-later",
    "delays-ignored",
    "written-order",
    "ticks-are-microtasks",
    "one-queue",
];

impl Misconception {
    pub fn find(id: &str) -> Option<&'static Self> {
        MISCONCEPTIONS
            .iter()
            .find(|misconception| misconception.id == id)
    }

    /// Whether every order that it expects is impossible, so that a right answer rules it out.
    pub fn is_refuted_by(&self, program: &Program, real: &[Order]) -> bool {
        let expected = self.expectations(program);
        let is_real = |order: &Order| grade(real, &answer_of(order)).is_valid();
        !expected.is_empty() && !expected.iter().any(is_real)
    }

    /// What someone who holds the misconception would answer; nothing if it has no bearing on the program.
    pub fn expectations(&self, program: &Program) -> Vec<Order> {
        self.expectations_by(program, Instant::now() + TIME_LIMIT)
    }

    fn expectations_by(&self, program: &Program, deadline: Instant) -> Vec<Order> {
        let Some(mut checker) = self.checker(program, deadline) else {
            return Vec::new();
        };
        match checker.some_orders(Rule::default(), ORDERS_PER_MISCONCEPTION) {
            Ok(listed) => listed.orders,
            Err(_) => Vec::new(),
        }
    }

    /// A checker with the rule changed. `None` if the misconception has no bearing on the program.
    fn checker(&self, program: &Program, deadline: Instant) -> Option<Checker> {
        let is_mentioned = |word: &&str| program.source.contains(word);
        if !self
            .keywords
            .iter()
            .all(|group| group.iter().any(is_mentioned))
        {
            return None;
        }
        let mut checker =
            Checker::with_mode(program, Mode::Misconception(self.id), deadline).ok()?;
        checker.conditions.drains_between_callbacks = self.id != "microtasks-between-phases";
        Some(checker)
    }

    /// Whether it makes the whole of a wrong answer valid, and some `real` order invalid. A
    /// misconception that merely allows the mistake is no reason to have made it.
    fn leads_to(
        &self,
        program: &Program,
        answer: &Answer,
        real: &[Order],
        deadline: Instant,
    ) -> bool {
        let Some(mut checker) = self.checker(program, deadline) else {
            return false;
        };
        let mut can_print =
            |answer: &Answer| checker.can_print(Rule::default(), answer) == Ok(true);
        let mut real_answers = real.iter().take(ORDERS_PER_MISCONCEPTION).map(answer_of);
        can_print(answer) && !real_answers.all(|real| can_print(&real))
    }
}

fn answer_of(order: &Order) -> Answer {
    Answer::from_lines(order.output.clone())
}

/// The ids of the misconceptions that lead to a wrong answer.
pub fn behind(program: &Program, answer: &Answer, real: &[Order]) -> Vec<String> {
    let deadline = Instant::now() + TIME_LIMIT;
    let mut found = Vec::new();
    for misconception in &MISCONCEPTIONS {
        if misconception.broad && !found.is_empty() {
            break;
        }
        if misconception.leads_to(program, answer, real, deadline) {
            found.push(misconception.id.to_owned());
        }
    }
    found
}

/// What each misconception would expect the program to print, or only those with these ids.
pub fn expectations(program: &Program, only: Option<&[String]>) -> Vec<Order> {
    let deadline = Instant::now() + TIME_LIMIT;
    MISCONCEPTIONS
        .iter()
        .filter(|misconception| only.is_none_or(|ids| ids.iter().any(|id| id == misconception.id)))
        .flat_map(|misconception| misconception.expectations_by(program, deadline))
        .collect()
}
