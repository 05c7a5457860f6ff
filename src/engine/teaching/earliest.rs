//! Finds how soon a line can print, and what it has to wait for.

use serde::{Deserialize, Serialize};

use super::{
    statement::{Fact, Statement},
    trace::Trace,
};
use crate::engine::{Checker, Refusal, Rule};

/// The longest difference of time that is put down to the machine, not to the program.
const NOTICEABLE_MS: i64 = 5;

/// The earliest time of a line of output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Earliest {
    /// Milliseconds from the start.
    pub ms: i64,
    /// Why it cannot be sooner.
    pub reason: Statement,
}

impl Earliest {
    /// The time that `reason` gives the reader: a timer's own delay, or else a round number.
    pub fn stated_ms(&self) -> i64 {
        match (self.reason.rule.as_str(), self.reason.facts.get("delay")) {
            ("soonest-delay", Some(Fact::Number(delay))) => *delay,
            _ => rounded(self.ms),
        }
    }
}

/// The earliest time of a normalized line. `None` if it is never printed, or the search was cut short.
pub fn earliest(checker: &mut Checker, line: &str) -> Result<Option<Earliest>, Refusal> {
    let Some((ms, witness)) = checker.soonest_print(line)? else {
        return Ok(None);
    };
    let timeline = checker.timeline(Rule::default(), witness)?;
    let trace = Trace::new(checker.trie(), witness.end, Some(&timeline));
    let Some(printed) = trace
        .printed
        .iter()
        .find(|printed| printed.normalized == line)
    else {
        return Ok(None);
    };

    let macrotask = trace.tasks[printed.task].macrotask;
    let reason = why_no_sooner(&trace, macrotask, ms)
        .printed("line", &printed.text)
        .number("ms", rounded(ms))
        .with("first", trace.describe(macrotask));
    Ok(Some(Earliest { ms, reason }))
}

/// Chooses the sentence for a line that a macrotask prints at `ms`.
fn why_no_sooner(trace: &Trace, macrotask: usize, ms: i64) -> Statement {
    let due = trace.tasks[macrotask].due;
    match trace
        .callback_of(macrotask)
        .and_then(|callback| callback.delay)
    {
        Some(_) if ms - due > NOTICEABLE_MS => {
            Statement::new("soonest-blocked").number("due", rounded(due))
        }
        Some(delay) if due - delay > NOTICEABLE_MS => Statement::new("soonest-set-later")
            .number("set", rounded(due - delay))
            .number("delay", delay),
        Some(delay) => Statement::new("soonest-delay").number("delay", delay),
        None if ms > NOTICEABLE_MS => Statement::new("soonest-behind"),
        None => Statement::new("soonest-at-once"),
    }
}

/// Hides the millisecond that a busy-wait may lose or a zero delay gains.
fn rounded(ms: i64) -> i64 {
    if ms < 50 { ms } else { (ms + 5) / 10 * 10 }
}
