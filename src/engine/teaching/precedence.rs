//! Why one line of a run comes before another.

use super::{
    statement::{Fact, Statement},
    trace::Trace,
};
use crate::engine::Queue::{self, Check, Exit, Microtask, Poll, Sync, Tick, Timers};

/// Explains why the printed line `late` cannot overtake the line `early`. The lines before `shown` have been printed.
/// `is_certain` is false if in other runs another line takes the place of `early`.
pub fn explain(
    trace: &Trace,
    shown: usize,
    (early, is_certain): (usize, bool),
    late: usize,
) -> Statement {
    let (blocker, wanted) = (&trace.printed[early], &trace.printed[late]);
    let first = blocker.task;
    // The wanted line needs a chain of tasks. What holds it up is the first of them to run after the blocker.
    let second = trace
        .lineage(wanted.task)
        .take_while(|task| *task > first)
        .last()
        .unwrap_or(first);
    let is_running = trace.printed[..shown]
        .last()
        .is_some_and(|previous| previous.task == first);

    let (statement, second) = if wanted.task == first {
        // In a loop or a helper the line numbers say nothing about the order.
        let shape = if blocker.source_line < wanted.source_line {
            "straight"
        } else {
            "winding"
        };
        (
            Statement::new("same-callback")
                .name("shape", shape)
                .number("other_at", blocker.source_line)
                .number("at", wanted.source_line),
            second,
        )
    } else if blocker.in_error_listener {
        (Statement::new("error-listener-at-once"), wanted.task)
    } else if is_running && trace.reports_rejections(first) {
        (Statement::new("rejections-together"), wanted.task)
    } else if trace.tasks[first].queue == Sync {
        (Statement::new("sync-first"), wanted.task)
    } else if is_running {
        (Statement::new("run-to-completion"), wanted.task)
    } else if trace.tasks[second].cause == Some(first) {
        caused_by(trace, first, second, wanted.task)
    } else {
        both_waiting(trace, first, second, wanted.task)
    };
    let [first_named, second_named] = trace.describe_pair([first, second]);
    statement
        .printed("line", &wanted.text)
        .printed("other", &blocker.text)
        .name(
            "lead",
            if !is_certain {
                "example"
            } else if second == wanted.task {
                "direct"
            } else {
                "indirect"
            },
        )
        .with("first", first_named)
        .with("second", second_named)
}

/// `first` is what queues `second`.
fn caused_by(trace: &Trace, first: usize, second: usize, wanted: usize) -> (Statement, usize) {
    if trace.tasks[second].queue != Microtask {
        return (Statement::new("not-scheduled"), second);
    }
    // Silent steps of a promise mean nothing to a learner, so name the callback that they lead to.
    let chain: Vec<usize> = trace
        .lineage(wanted)
        .take_while(|task| *task >= second)
        .collect();
    let mut microtasks = chain
        .into_iter()
        .rev()
        .take_while(|task| trace.tasks[*task].queue == Microtask);
    let named = microtasks
        .find(|task| !trace.is_relay(*task))
        .unwrap_or(second);
    let rule = match trace
        .callback_of(named)
        .filter(|callback| callback.line > 0)
    {
        Some(callback) if callback.task >= first => "not-scheduled",
        Some(_) => "promise-pending",
        None if trace.is_relay(named) => "promise-pending",
        None => "after-await",
    };
    (Statement::new(rule), named)
}

/// Both tasks were waiting when `first` ran.
fn both_waiting(trace: &Trace, first: usize, second: usize, wanted: usize) -> (Statement, usize) {
    let queues = (trace.tasks[first].queue, trace.tasks[second].queue);
    let same_turn = trace.tasks[first].turn == trace.tasks[second].turn;
    let statement = match queues {
        (_, Tick) if trace.reports_rejections(second) && same_turn => {
            Statement::new("rejections-last")
        }
        _ if trace.reports_rejections(first) => Statement::new("rejections-at-once"),
        (_, Tick | Microtask) if !same_turn => Statement::new("after-throw"),
        (Tick, Microtask) => Statement::new("ticks-first"),
        (Microtask, Tick) if is_module_body(trace, first) => {
            Statement::new("module-microtasks-first")
        }
        (Microtask, Tick) => Statement::new("microtasks-finish-first"),
        (Microtask, Microtask)
            if second != wanted
                && trace
                    .lineage(wanted)
                    .take_while(|task| *task > first)
                    .all(|task| trace.tasks[task].queue == Microtask) =>
        {
            let steps = trace
                .lineage(wanted)
                .take_while(|task| *task > first)
                .count()
                - 1;
            return (Statement::new("chain-steps").number("steps", steps), wanted);
        }
        (Microtask, Microtask) => Statement::new("microtask-order"),
        (Tick, Tick) => Statement::new("tick-order"),
        (_, Tick | Microtask) => Statement::new("after-throw"),
        (_, Exit) => Statement::new("exit-last"),
        (Tick, _) => Statement::new("ticks-before-loop"),
        (Microtask, _) => Statement::new("microtasks-before-loop"),
        _ => between_phases(trace, first, second, queues),
    };
    (statement, second)
}

/// Whether a microtask is among those that run straight after an ES module's body, ahead of its ticks.
fn is_module_body(trace: &Trace, task: usize) -> bool {
    let is_early_tick = |earlier: usize| trace.tasks[earlier].queue == Tick;
    let sync_queued_tick = trace
        .callbacks
        .values()
        .any(|callback| callback.task == 0 && callback.queue == Some(Tick));
    trace.tasks[task].turn == 0 && sync_queued_tick && !(0..task).any(is_early_tick)
}

fn between_phases(trace: &Trace, first: usize, second: usize, queues: (Queue, Queue)) -> Statement {
    let delay = |task| {
        trace
            .callback_of(task)
            .and_then(|callback| callback.delay)
            .unwrap_or_default()
    };
    // The turn of the loop in which a task was queued.
    let origin = |task: usize| trace.tasks[task].cause.map(|cause| trace.tasks[cause].turn);
    let origin_phase = origin(second).map(|turn| trace.tasks[turn].queue);
    let is_message = |task| {
        trace
            .callback_of(task)
            .is_some_and(|callback| callback.api == "postMessage")
    };
    match queues {
        (Timers, Timers) => between_timers(trace, first, second, delay(first), delay(second)),
        (Check, Check) => Statement::new("immediate-order"),
        (_, Timers)
            if delay(second) > 1 && trace.tasks[first].starts_at < trace.tasks[second].due =>
        {
            Statement::new("timer-not-due").number("ms", delay(second))
        }
        (Check, Timers) if matches!(origin_phase, Some(Poll | Timers)) => {
            let rule = if origin_phase == Some(Poll) {
                "check-after-poll"
            } else {
                "check-after-timers"
            };
            let both = if origin(first) == origin(second) {
                "both"
            } else {
                "one"
            };
            Statement::new(rule)
                .name("made", both)
                .with("origin", trace.describe(origin(second).unwrap_or_default()))
        }
        (Check, Timers) => Statement::new("check-finishes"),
        (Timers, Check) if origin_phase == Some(Check) => Statement::new("nested-immediate"),
        (Timers, Check | Poll) => {
            Statement::new("timer-already-due").with("phase", Fact::Phase(queues.1))
        }
        (Check, Poll) => Statement::new("next-poll"),
        (Poll, Poll) if is_message(second) => Statement::new("message-order"),
        (Poll, Poll) => Statement::new("pool-order"),
        (Queue::Close, Queue::Close) => Statement::new("close-order"),
        _ => Statement::new("phase-order")
            .with("first_phase", Fact::Phase(queues.0))
            .with("second_phase", Fact::Phase(queues.1)),
    }
}

fn between_timers(
    trace: &Trace,
    first: usize,
    second: usize,
    first_ms: i64,
    second_ms: i64,
) -> Statement {
    if first_ms == second_ms {
        return Statement::new("timer-order").number("ms", first_ms);
    }
    let led_by_another = trace.callbacks.iter().any(|(id, other)| {
        other.delay == Some(first_ms) && Some(*id) < trace.tasks[first].callback
    });
    let rule = if trace.tasks[first].due > trace.tasks[second].due && led_by_another {
        "timer-list"
    } else if first_ms > second_ms {
        "timer-set-earlier"
    } else {
        "timer-deadline"
    };
    Statement::new(rule)
        .number("first_ms", first_ms)
        .number("second_ms", second_ms)
}
