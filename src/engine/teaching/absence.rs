//! Explains why a line is not printed at all from some point of a run on.

use std::time::{Duration, Instant};

use super::{
    statement::{Fact, Statement},
    trace::{Callback, Trace},
};
use crate::engine::{
    Checker, Order, Program, Rule, output,
    script::{prepare::Mode, syntax},
};

/// The time for a run in which nothing is cancelled.
const TIME_LIMIT: Duration = Duration::from_millis(100);

/// Explains why `line` does not follow. `trace` is a run that prints the answer's valid part, and
/// `orders` are all that are known.
pub fn explain(trace: &Trace, orders: &[Order], program: &Program, line: &str) -> Statement {
    let source = &program.source;
    let is_line = |printed: &str| output::matches(&output::normalize(printed), line);
    let times = trace
        .printed
        .iter()
        .filter(|printed| is_line(&printed.text))
        .count();
    let most_times = orders
        .iter()
        .map(|order| order.graded().filter(|printed| is_line(printed)).count())
        .max()
        .unwrap_or_default();
    if times > 0 && times >= most_times {
        return Statement::new("extra-line")
            .number("times", times)
            .printed("line", line);
    }

    let ending = trace.ending();
    let ended_early = ending.crashed || ending.line > 0;
    let written_on = source_lines_with(source, line);
    let holder = unrun_callback_with(trace, source, &written_on);
    let cancelled = match holder {
        Some(callback) if callback.cleared_on_line.is_some() => Some(callback),
        _ => cancelled_origin(trace, program, line),
    };
    let statement = if let Some(callback) = cancelled {
        Statement::new("cancelled")
            .with("second", callback.describe())
            .number("at", callback.cleared_on_line.unwrap_or_default())
    } else if ended_early && (most_times > 0 || !written_on.is_empty()) {
        let rule = if ending.crashed { "crashed" } else { "exited" };
        Statement::new(rule).number("at", ending.line)
    } else if let Some(callback) = holder {
        let rule = match callback.queue {
            None => "never-called",
            Some(_) if callback.referenced => "after-exit",
            Some(_) => "unreferenced",
        };
        Statement::new(rule).with("second", callback.describe())
    } else if most_times > times {
        Statement::new("other-run")
    } else if let [at] = written_on[..] {
        Statement::new("never-reached").number("at", at)
    } else {
        Statement::new("never-printed")
    };
    statement.printed("line", line)
}

/// The cancelled callback that the line comes from in a run where cancelling does nothing.
fn cancelled_origin<'a>(trace: &'a Trace, program: &Program, line: &str) -> Option<&'a Callback> {
    let is_cancelled = |callback: &&Callback| callback.cleared_on_line.is_some() && !callback.ran;
    let cancelled: Vec<&Callback> = trace.callbacks.values().filter(is_cancelled).collect();
    if cancelled.is_empty() {
        return None;
    }
    let mode = Mode::Misconception("nothing-is-cancelled");
    let mut checker = Checker::with_mode(program, mode, Instant::now() + TIME_LIMIT).ok()?;
    let Ok(Some(witness)) = checker.run_beginning_with(Rule::default(), &[]) else {
        return None;
    };
    let other = Trace::new(checker.trie(), witness.end, None);
    let printed = other
        .printed
        .iter()
        .find(|printed| output::matches(&printed.normalized, line))?;
    let sources: Vec<Fact> = other
        .lineage(printed.task)
        .map(|task| other.describe(task))
        .collect();
    cancelled
        .into_iter()
        .find(|callback| sources.contains(&callback.describe()))
}

/// The source lines on which the text stands as a whole string.
fn source_lines_with(source: &str, text: &str) -> Vec<u32> {
    let literals = ['\'', '"', '`'].map(|quote| format!("{quote}{text}{quote}"));
    let holds = |row: &str| {
        literals
            .iter()
            .any(|literal| output::normalize(row).contains(literal))
    };
    (1..)
        .zip(source.lines())
        .filter(|(_, row)| holds(row))
        .map(|(number, _)| number)
        .collect()
}

/// The callback that never ran and whose text holds the only such line.
fn unrun_callback_with<'a>(
    trace: &'a Trace,
    source: &str,
    written_on: &[u32],
) -> Option<&'a Callback> {
    let &[line] = written_on else { return None };
    let calls = syntax::calls_around(source, line);
    calls.iter().find_map(|(name, call_line)| {
        trace
            .callbacks
            .values()
            .filter(|callback| !callback.ran && !callback.is_internal())
            .find(|callback| callback.line == *call_line && callback.api.ends_with(name.as_str()))
    })
}
