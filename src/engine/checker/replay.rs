//! Finds when things happen in a run, for explanations and the stepper.

use super::Checker;
use crate::engine::{
    grade::Answer,
    guides::{Soonest, Timeline, Witness},
    output::Order,
    refusal::Refusal,
    rule::{Bounds, Rule},
    search::{CutShort, Guide},
};

/// A stall that is no more than a millisecond boundary or two.
const SLIGHT_STALL: i64 = 2;

impl Checker {
    /// A run that prints this order with as few stalls and slow steps as it takes, and its times.
    pub(in crate::engine) fn least_delayed_run(
        &mut self,
        rule: Rule,
        order: &Order,
    ) -> Result<Option<(Witness, Timeline)>, Refusal> {
        let answer = Answer {
            lines: order.output.clone(),
            exit_code: Some(order.exit_code),
        };
        let stall_only = |stall| Bounds {
            stall,
            slow_step: 0,
        };
        let narrowest_first = [
            stall_only(0),
            stall_only(SLIGHT_STALL),
            stall_only(rule.bounds.stall),
            rule.bounds,
        ];
        for bounds in narrowest_first {
            let rule = rule.with_bounds(bounds);
            if let Some(witness) = self.run_printing(rule, &answer)? {
                let timeline = self.timeline(rule, witness)?;
                return Ok(Some((witness, timeline)));
            }
        }
        Ok(None)
    }

    /// The times of a run. Busy-waits take their full length if the run allows it, which reads better.
    pub(in crate::engine) fn timeline(
        &mut self,
        rule: Rule,
        witness: Witness,
    ) -> Result<Timeline, Refusal> {
        self.conditions.full_waits = true;
        let with_full_waits = self.replay(rule, witness);
        self.conditions.full_waits = false;
        let timeline = with_full_waits?;
        if timeline.is_complete() {
            return Ok(timeline);
        }
        self.replay(rule, witness)
    }

    fn replay(&mut self, rule: Rule, witness: Witness) -> Result<Timeline, Refusal> {
        let mut timeline = Timeline::new(self.trie(), witness.end);
        self.search_keeping_origin(rule, &mut timeline)?;
        Ok(timeline)
    }

    /// The fewest milliseconds before a normalized line can print, and a run up to that step.
    pub(in crate::engine) fn soonest_print(
        &mut self,
        line: &str,
    ) -> Result<Option<(i64, Witness)>, Refusal> {
        let mut soonest = Soonest { line, found: None };
        let cut_short = self.search_keeping_origin(Rule::default(), &mut soonest)?;
        if cut_short.is_some() {
            return Ok(None);
        }
        Ok(soonest.found.map(|(ms, end)| (ms, Witness { end })))
    }

    /// A search whose states know the time since the start.
    fn search_keeping_origin(
        &mut self,
        rule: Rule,
        guide: &mut impl Guide,
    ) -> Result<Option<CutShort>, Refusal> {
        self.conditions.keeps_origin = true;
        let searched = self.search(rule, guide);
        self.conditions.keeps_origin = false;
        searched
    }
}
