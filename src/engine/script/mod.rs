//! The deterministic half of the engine: it runs the program's JavaScript, one step at a time. The
//! heap depends only on the sequence of steps, so each sequence runs once and is kept in a trie.

mod arena;
mod clock;
mod clock_comparison;
mod counting_loops;
pub mod effect;
mod host;
mod interpreter;
mod modules;
pub mod prepare;
mod recorder;
mod runner;
pub mod syntax;
pub mod trie;

use std::{collections::BTreeSet, time::Instant};

pub use interpreter::STACK_NEEDED;

use self::{
    clock::ClockKind,
    clock_comparison::Divergence,
    effect::{Effect, Step, StepResult},
    prepare::Prepared,
    runner::Runner,
    trie::{NodeId, Trie},
};
use super::refusal::{Cause, Refusal};

/// A program, with every sequence of steps that it has run.
pub struct Script {
    program: Prepared,
    pub trie: Trie,
    /// The runner whose effects are kept.
    early: Runner,
    /// Starts only once the program has read an unpredictable value.
    late: Option<Runner>,
    /// Starts only once the program has busy-waited.
    backwards: Option<Runner>,
    /// The last line, or 0, that read an unpredictable value, once any has.
    unpredictable_line: Option<u32>,
    /// The paths that the program looked for in its folder and did not find, or listed.
    pub looked_for: BTreeSet<String>,
}

impl Script {
    pub fn new(program: Prepared) -> Self {
        Self {
            program,
            trie: Trie::new(),
            early: Runner::new(ClockKind::Early),
            late: None,
            backwards: None,
            unpredictable_line: None,
            looked_for: BTreeSet::new(),
        }
    }

    /// The node that `step` leads to from `from`. JavaScript runs only if it is new.
    pub fn advance(
        &mut self,
        from: NodeId,
        step: Step,
        deadline: Instant,
    ) -> Result<NodeId, Refusal> {
        if let Some(known) = self.trie.child(from, step) {
            return Ok(known);
        }
        let result = self
            .run_under_all_clocks(from, step, deadline)
            .inspect_err(|_| self.abandon_step())?;
        Ok(self.trie.add(from, step, result))
    }

    /// Resets the runners after a refused step. Some stand at a node that is now never going to exist.
    fn abandon_step(&mut self) {
        self.late = None;
        self.backwards = None;
        self.early.rewind();
    }

    /// Runs a new step, and runs it again under other clocks if the program can tell them apart.
    fn run_under_all_clocks(
        &mut self,
        from: NodeId,
        step: Step,
        deadline: Instant,
    ) -> Result<StepResult, Refusal> {
        let mut result = self.run_early(from, step, deadline)?;
        let Some(unpredictable_line) = self.unpredictable_line else {
            return Ok(result);
        };
        let refuse = |divergence: Divergence| {
            let line = if divergence.line > 0 {
                divergence.line
            } else {
                unpredictable_line
            };
            Refusal::new(Cause::Unpredictable, "", line)
        };

        let late = self
            .late
            .get_or_insert_with(|| Runner::new(ClockKind::Late));
        let late_result = late.extend(&self.program, &self.trie, from, step, deadline)?;
        clock_comparison::merge_late(&mut result.effects, &late_result.effects).map_err(refuse)?;

        let is_unmeasured = |effect: &Effect| matches!(effect, Effect::UnmeasuredWait { .. });
        if result.effects.iter().any(is_unmeasured) {
            let backwards = self
                .backwards
                .get_or_insert_with(|| Runner::new(ClockKind::Backwards));
            let backwards_result =
                backwards.extend(&self.program, &self.trie, from, step, deadline)?;
            clock_comparison::measure_waits(
                &mut result.effects,
                &self.early.interpreter().recorder().borrow().run.clock_reads,
                &backwards_result.effects,
                &backwards.interpreter().recorder().borrow().run.clock_reads,
            )
            .map_err(refuse)?;
        }
        Ok(result)
    }

    /// Runs a new step under the early clock, and notes what it looked for and what it read.
    fn run_early(
        &mut self,
        from: NodeId,
        step: Step,
        deadline: Instant,
    ) -> Result<StepResult, Refusal> {
        let result = self
            .early
            .extend(&self.program, &self.trie, from, step, deadline);
        let interpreter = self.early.interpreter();
        // A step may be refused just because a file is missing, so this comes first.
        self.looked_for.append(&mut interpreter.take_looked_for());
        let result = result?;
        if let Some(line) = interpreter.recorder().borrow().unpredictable_line {
            self.unpredictable_line = Some(line);
        }
        Ok(result)
    }
}
