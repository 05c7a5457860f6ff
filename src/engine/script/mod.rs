//! The deterministic half of the engine. The JavaScript heap depends only on the sequence of
//! steps, so each sequence runs once and its effects are kept in a trie.

mod arena;
mod clock;
mod clock_comparison;
mod counting_loops;
pub mod effect;
mod host;
mod interpreter;
mod modules;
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
    runner::Runner,
    syntax::Prepared,
    trie::{NodeId, Trie},
};
use super::refusal::{Cause, Refusal};

pub struct Script {
    program: Prepared,
    pub trie: Trie,
    early: Runner,
    /// These two start only once the program has read the clock, or has waited on it.
    late: Option<Runner>,
    backwards: Option<Runner>,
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

    /// Some runners may believe that they stand at a node which is now never going to exist.
    fn abandon_step(&mut self) {
        (self.late, self.backwards) = (None, None);
        self.early.rewind();
    }

    fn run_under_all_clocks(
        &mut self,
        from: NodeId,
        step: Step,
        deadline: Instant,
    ) -> Result<StepResult, Refusal> {
        let Self {
            program,
            trie,
            early,
            ..
        } = self;
        let result = early.extend(program, trie, from, step, deadline);
        self.looked_for
            .append(&mut early.interpreter().take_looked_for());
        let mut result = result?;
        let recorder = early.interpreter().recorder().borrow();
        self.unpredictable_line = recorder.unpredictable_line.or(self.unpredictable_line);
        let Some(source_line) = self.unpredictable_line else {
            return Ok(result);
        };
        let refuse = |Divergence(line)| {
            Refusal::new(
                Cause::Unpredictable,
                "",
                if line > 0 { line } else { source_line },
            )
        };

        let late = self
            .late
            .get_or_insert_with(|| Runner::new(ClockKind::Late))
            .extend(program, trie, from, step, deadline)?;
        clock_comparison::merge_late(&mut result.effects, &late.effects).map_err(refuse)?;
        if result
            .effects
            .iter()
            .any(|effect| matches!(effect, Effect::UnmeasuredWait { .. }))
        {
            let runner = self
                .backwards
                .get_or_insert_with(|| Runner::new(ClockKind::Backwards));
            let backwards = runner.extend(program, trie, from, step, deadline)?;
            let backwards_reads = &runner.interpreter().recorder().borrow().run.clock_reads;
            clock_comparison::resolve_waits(
                &mut result.effects,
                &recorder.run.clock_reads,
                &backwards.effects,
                backwards_reads,
            )
            .map_err(refuse)?;
        }
        Ok(result)
    }
}
