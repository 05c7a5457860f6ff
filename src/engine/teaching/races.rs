//! Names the callbacks that race, and what decides between them.

use super::{statement::Statement, trace::Trace};
use crate::engine::{Order, Queue};

const MOST_RACES: usize = 4;

/// Orders are sorted, so neighbours part at every point where the output can go two ways.
pub fn explain<'order, 'trie>(
    runs: impl Iterator<Item = (&'order Order, Trace<'trie>)>,
) -> Vec<Statement> {
    let (mut forks, mut runs) = (Vec::<(usize, Statement)>::new(), runs.peekable());
    while let Some(((order, trace), (next_order, next_trace))) = runs.next().zip(runs.peek()) {
        let shared = trace
            .printed
            .iter()
            .zip(&next_trace.printed)
            .take_while(|(one, other)| one.text == other.text)
            .count();
        let by_version = !order.node.iter().any(|line| next_order.node.contains(line));
        forks.extend(
            fork(&trace, next_trace, shared, by_version).map(|statement| (shared, statement)),
        );
    }
    forks.sort_by_key(|(shared, _)| *shared);
    let mut races: Vec<Statement> = Vec::new();
    for (_, race) in forks {
        // Callbacks of one call, such as the reads of one loop, make one race.
        let rivals =
            |race: &Statement| ["first", "second"].map(|name| race.facts.get(name).cloned());
        if races.len() < MOST_RACES
            && !races.iter().any(|known| {
                rivals(&race)
                    .iter()
                    .all(|rival| rivals(known).contains(rival))
            })
        {
            races.push(race);
        }
    }
    races
}

fn fork(one: &Trace, other: &Trace, shared: usize, by_version: bool) -> Option<Statement> {
    let (Some(first), Some(second)) = (one.printed.get(shared), other.printed.get(shared)) else {
        let line = one.printed.get(shared).or(other.printed.get(shared))?;
        return Some(Statement::new("race-ending").printed("line", &line.text));
    };
    let last_shared_turn = |trace: &Trace| {
        trace.printed[..shared]
            .last()
            .map_or(0, |printed| trace.tasks[printed.task].turn)
    };
    // A silent read that schedules an immediate makes that immediate's race a race of I/O.
    let waits_for_io = |trace: &Trace, task| {
        trace.lineage(task).any(|task| {
            trace.tasks[task].turn > last_shared_turn(trace)
                && is_pool_job(trace, trace.tasks[task].turn)
        })
    };
    let phases = [one.phase_of(first.task), other.phase_of(second.task)];
    let rule = match (
        waits_for_io(one, first.task),
        waits_for_io(other, second.task),
    ) {
        _ if by_version => "race-version",
        (true, true) => "race-threads",
        (true, false) | (false, true) => "race-io",
        _ if phases == [Queue::Timers; 2] => "race-timers",
        _ if phases.contains(&Queue::Timers) => "race-millisecond",
        _ => "race-earlier",
    };
    let rule = if rule == "race-threads" && one.describe(first.task) == other.describe(second.task)
    {
        "race-same-call"
    } else {
        rule
    };
    let statement = Statement::new(rule)
        .printed("line", &first.text)
        .printed("other", &second.text);
    Some(
        statement
            .with("first", one.describe(first.task))
            .with("second", other.describe(second.task)),
    )
}

fn is_pool_job(trace: &Trace, task: usize) -> bool {
    trace.tasks[task].queue == Queue::Poll
        && trace
            .callback_of(task)
            .is_some_and(|callback| callback.api != "postMessage")
}
