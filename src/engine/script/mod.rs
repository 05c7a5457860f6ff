//! The deterministic half of the engine. The JavaScript heap depends only on the sequence of
//! steps, so each sequence runs once and its effects are kept in a trie.

mod arena;
mod clock;
mod clocks;
mod counting_loops;
pub mod effect;
mod host;
mod machine;
mod modules;
mod recorder;
mod runner;
pub mod syntax;
pub mod trie;

use std::{collections::BTreeSet, time::Instant};

pub use machine::STACK_NEEDED;

use self::{
    clock::Pace,
    clocks::Divergence,
    effect::{Effect, Outcome, Step},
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
            early: Runner::new(Pace::Early),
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
        let outcome = self
            .run_under_all_clocks(from, step, deadline)
            .inspect_err(|_| self.abandon_step())?;
        Ok(self.trie.add(from, step, outcome))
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
    ) -> Result<Outcome, Refusal> {
        let Self {
            program,
            trie,
            early,
            ..
        } = self;
        let outcome = early.extend(program, trie, from, step, deadline);
        self.looked_for
            .append(&mut early.machine().take_looked_for());
        let mut outcome = outcome?;
        let recorder = early.machine().recorder().borrow();
        self.unpredictable_line = recorder.unpredictable_line.or(self.unpredictable_line);
        let Some(source_line) = self.unpredictable_line else {
            return Ok(outcome);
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
            .get_or_insert_with(|| Runner::new(Pace::Late))
            .extend(program, trie, from, step, deadline)?;
        clocks::merge_late(&mut outcome.effects, &late.effects).map_err(refuse)?;
        if outcome
            .effects
            .iter()
            .any(|effect| matches!(effect, Effect::Spun { .. }))
        {
            let runner = self
                .backwards
                .get_or_insert_with(|| Runner::new(Pace::Backwards));
            let backwards = runner.extend(program, trie, from, step, deadline)?;
            let backwards_reads = &runner.machine().recorder().borrow().run.clock_reads;
            clocks::resolve_waits(
                &mut outcome.effects,
                &recorder.run.clock_reads,
                &backwards.effects,
                backwards_reads,
            )
            .map_err(refuse)?;
        }
        Ok(outcome)
    }
}
