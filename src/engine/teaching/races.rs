//! Names the callbacks that race, and what decides between them.

use super::{statement::Statement, trace::Trace};
use crate::engine::{Order, Queue};

const MOST_RACES: usize = 4;

/// The races that make these runs differ, the earliest first. The runs come sorted by their
/// orders, so neighbours part at every point where the output can go two ways.
pub fn explain<'order, 'trie>(
    runs: impl Iterator<Item = (&'order Order, Trace<'trie>)>,
) -> Vec<Statement> {
    let mut forks = Vec::new();
    let mut runs = runs.peekable();
    while let Some((order, trace)) = runs.next()
        && let Some((next_order, next_trace)) = runs.peek()
    {
        let shared = shared_lines(&trace, next_trace);
        let by_version = !order.node.iter().any(|line| next_order.node.contains(line));
        if let Some(race) = explain_fork(&trace, next_trace, shared, by_version) {
            forks.push((shared, race));
        }
    }
    forks.sort_by_key(|(shared, _)| *shared);

    let mut races: Vec<Statement> = Vec::new();
    for (_, race) in forks {
        if races.len() < MOST_RACES && !races.iter().any(|known| repeats(&race, known)) {
            races.push(race);
        }
    }
    races
}

/// How many first lines two runs have in common.
fn shared_lines(one: &Trace, other: &Trace) -> usize {
    let pairs = one.printed.iter().zip(&other.printed);
    pairs
        .take_while(|(one, other)| one.text == other.text)
        .count()
}

/// Whether a race names no other callbacks than a known one. Callbacks of one call, such as the
/// reads of one loop, make one race.
fn repeats(race: &Statement, known: &Statement) -> bool {
    const RIVALS: [&str; 2] = ["first", "second"];
    let known_rivals = RIVALS.map(|name| known.facts.get(name));
    RIVALS
        .iter()
        .all(|name| known_rivals.contains(&race.facts.get(*name)))
}

/// Why two runs part after `shared` lines. `None` if they print the same.
fn explain_fork(one: &Trace, other: &Trace, shared: usize, by_version: bool) -> Option<Statement> {
    let (first, second) = match (one.printed.get(shared), other.printed.get(shared)) {
        (Some(first), Some(second)) => (first, second),
        (Some(only), None) | (None, Some(only)) => {
            return Some(Statement::new("race-ending").printed("line", &only.text));
        }
        (None, None) => return None,
    };
    let first_named = one.describe(first.task);
    let second_named = other.describe(second.task);
    let phases = [one.phase_of(first.task), other.phase_of(second.task)];
    let rule = match (waits_for_io(one, shared), waits_for_io(other, shared)) {
        _ if by_version => "race-version",
        (true, true) if first_named == second_named => "race-same-call",
        (true, true) => "race-threads",
        (true, false) | (false, true) => "race-io",
        _ if phases == [Queue::Timers; 2] => "race-timers",
        _ if phases.contains(&Queue::Timers) => "race-millisecond",
        _ => "race-earlier",
    };
    let statement = Statement::new(rule)
        .printed("line", &first.text)
        .printed("other", &second.text)
        .with("first", first_named)
        .with("second", second_named);
    Some(statement)
}

/// Whether a printed line needs a pool job that called back after the line before it. So a silent
/// read that schedules an immediate makes that immediate's race a race of I/O.
fn waits_for_io(trace: &Trace, line: usize) -> bool {
    let macrotask_of = |task: usize| trace.tasks[task].macrotask;
    let previous = trace.printed[..line]
        .last()
        .map_or(0, |printed| macrotask_of(printed.task));
    trace
        .lineage(trace.printed[line].task)
        .map(macrotask_of)
        .any(|macrotask| macrotask > previous && is_pool_job(trace, macrotask))
}

fn is_pool_job(trace: &Trace, task: usize) -> bool {
    trace.tasks[task].queue == Queue::Poll
        && trace
            .callback_of(task)
            .is_some_and(|callback| !callback.is_message())
}
