//! One run as the stepper shows it: a frame for each thing that happens, with a sentence.

mod walker;

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::{
    statement::{Fact, Statement},
    trace::Trace,
};
use crate::engine::{
    Checker, Order, Program, Queue, Refusal, Rule, TIME_LIMIT, script::prepare::Mode,
};

/// One position of the stepper.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// What happens in it.
    pub says: Statement,
    /// The running source line, or 0.
    pub line: u32,
    /// The queue of the running callback.
    pub running: Option<Queue>,
    pub phase: Queue,
    /// The earliest time since the start, in milliseconds.
    pub clock: i64,
}

/// A callback that stands in a queue during the frames `from..until`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waiting {
    pub queue: Queue,
    pub callback: Fact,
    /// When it is due, if it is a timer.
    pub due: Option<i64>,
    pub from: usize,
    pub until: usize,
}

/// A line of output, and the frames that lead to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    pub text: String,
    pub queue: Queue,
    /// The frame that prints it.
    pub frame: usize,
    /// The last frame before the loop chose the callback that leads to this line.
    pub decided_after: usize,
    /// The last frame before its own callback starts, or before the line if that callback has printed already.
    pub begun_after: usize,
}

/// A whole run, for the stepper.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Walk {
    pub frames: Vec<Frame>,
    /// Every stay of a callback in a queue, in the order of each queue.
    pub waiting: Vec<Waiting>,
    pub output: Vec<Shown>,
}

/// The frames of a run that prints this order. `None` if the program cannot print it.
pub fn walk(program: &Program, order: &Order) -> Result<Option<Walk>, Refusal> {
    // Noting awaits rewrites the source. Should that ever change the output, the plain run stands in.
    if let Ok(Some(walk)) = walk_in_mode(program, Mode::NotedAwaits, order) {
        return Ok(Some(walk));
    }
    walk_in_mode(program, Mode::Faithful, order)
}

fn walk_in_mode(program: &Program, mode: Mode, order: &Order) -> Result<Option<Walk>, Refusal> {
    let mut checker = Checker::with_mode(program, mode, Instant::now() + TIME_LIMIT / 2)?;
    // Listing first tells the checker whether the program spins.
    checker.first_orders(Rule::default())?;
    let Some((witness, timeline)) = checker.least_delayed_run(Rule::default(), order)? else {
        return Ok(None);
    };
    let trace = Trace::new(checker.trie(), witness.end, Some(&timeline));
    Ok(Some(walker::walk_through(&trace)))
}
