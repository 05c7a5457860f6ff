//! Explains why one line of a run comes before another.

use super::{
    statement::{Fact, Statement},
    trace::{Printed, Trace},
};
use crate::engine::Queue::{self, Check, Exit, Microtask, Poll, Sync, Tick, Timers};

/// A line that an answer puts too early. Lines are given by their index in `Trace::printed`.
pub struct Overtaking {
    /// How many lines have been printed by then.
    pub shown: usize,
    /// The line that has to come first.
    pub blocker: usize,
    /// The line that the answer wants instead.
    pub wanted: usize,
    /// False if in other runs another line comes first instead of the blocker.
    pub is_certain: bool,
}

/// A rule, and the task on the wanted line's side that the sentence names.
type Explained = (Statement, usize);

/// Explains why the wanted line cannot overtake the blocker.
pub fn explain(trace: &Trace, overtaking: Overtaking) -> Statement {
    let blocker = &trace.printed[overtaking.blocker];
    let wanted = &trace.printed[overtaking.wanted];
    let last_shown = trace.printed[..overtaking.shown].last();
    let is_running = last_shown.is_some_and(|line| line.task == blocker.task);
    let (statement, second) = choose_rule(trace, blocker, wanted, is_running);

    let lead = if !overtaking.is_certain {
        "example"
    } else if second == wanted.task {
        "direct"
    } else {
        "indirect"
    };
    let [first_named, second_named] = trace.describe_pair([blocker.task, second]);
    statement
        .printed("line", &wanted.text)
        .printed("other", &blocker.text)
        .name("lead", lead)
        .with("first", first_named)
        .with("second", second_named)
}

/// `is_running` says that the blocker's task printed the last line shown.
fn choose_rule(trace: &Trace, blocker: &Printed, wanted: &Printed, is_running: bool) -> Explained {
    let first = blocker.task;
    let statement = if wanted.task == first {
        same_callback(blocker, wanted)
    } else if blocker.in_error_listener {
        Statement::new("error-listener-at-once")
    } else if is_running && trace.reports_rejections(first) {
        Statement::new("rejections-together")
    } else if trace.tasks[first].queue == Sync {
        Statement::new("sync-first")
    } else if is_running {
        Statement::new("run-to-completion")
    } else {
        return between_tasks(trace, first, wanted.task);
    };
    (statement, wanted.task)
}

fn same_callback(blocker: &Printed, wanted: &Printed) -> Statement {
    // In a loop or a helper the line numbers say nothing about the order.
    let shape = if blocker.source_line < wanted.source_line {
        "straight"
    } else {
        "winding"
    };
    Statement::new("same-callback")
        .name("shape", shape)
        .number("other_at", blocker.source_line)
        .number("at", wanted.source_line)
}

/// The tasks that `wanted` needs and that run after `first`, from `wanted` back.
fn chain_after(trace: &Trace, first: usize, wanted: usize) -> impl Iterator<Item = usize> {
    trace.lineage(wanted).take_while(move |task| *task > first)
}

/// Compares `first` with the earliest task that `wanted` still needs, which is what holds it up.
fn between_tasks(trace: &Trace, first: usize, wanted: usize) -> Explained {
    let second = chain_after(trace, first, wanted).last().unwrap_or(first);
    if trace.tasks[second].cause == Some(first) {
        caused_by(trace, first, second, wanted)
    } else {
        both_waiting(trace, first, second, wanted)
    }
}

/// Explains the case in which `first` is what queues `second`.
fn caused_by(trace: &Trace, first: usize, second: usize, wanted: usize) -> Explained {
    if trace.tasks[second].queue != Microtask {
        return (Statement::new("not-scheduled"), second);
    }
    // Silent relays of a promise mean nothing to a learner, so name the callback that they lead to.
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
    let rule = match trace.callback_of(named) {
        Some(callback) if callback.line > 0 && callback.task >= first => "not-scheduled",
        Some(callback) if callback.line > 0 => "promise-pending",
        _ if trace.is_relay(named) => "promise-pending",
        _ => "after-await",
    };
    (Statement::new(rule), named)
}

/// Explains the case in which both tasks were waiting when `first` ran.
fn both_waiting(trace: &Trace, first: usize, second: usize, wanted: usize) -> Explained {
    let queues = (trace.tasks[first].queue, trace.tasks[second].queue);
    let same_macrotask = trace.tasks[first].macrotask == trace.tasks[second].macrotask;
    let is_microtask = |task: usize| trace.tasks[task].queue == Microtask;
    let is_promise_chain = second != wanted && chain_after(trace, first, wanted).all(is_microtask);
    let statement = match queues {
        (_, Tick) if trace.reports_rejections(second) && same_macrotask => {
            Statement::new("rejections-last")
        }
        _ if trace.reports_rejections(first) => Statement::new("rejections-at-once"),
        (_, Tick | Microtask) if !same_macrotask => Statement::new("after-throw"),
        (Tick, Microtask) => Statement::new("ticks-first"),
        (Microtask, Tick) if is_module_body(trace, first) => {
            Statement::new("module-microtasks-first")
        }
        (Microtask, Tick) => Statement::new("microtasks-finish-first"),
        (Microtask, Microtask) if is_promise_chain => {
            let steps = chain_after(trace, first, wanted).count() - 1;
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
    trace.tasks[task].macrotask == 0 && sync_queued_tick && !(0..task).any(is_early_tick)
}

/// Explains the order of two macrotasks.
fn between_phases(trace: &Trace, first: usize, second: usize, queues: (Queue, Queue)) -> Statement {
    let second_ms = delay_of(trace, second);
    let origin_phase = origin_of(trace, second).map(|origin| trace.tasks[origin].queue);
    let (first_phase, second_phase) = queues;
    match queues {
        (Timers, Timers) => between_timers(trace, first, second),
        (Check, Check) => Statement::new("immediate-order"),
        (_, Timers) if second_ms > 1 && trace.tasks[first].starts_at < trace.tasks[second].due => {
            Statement::new("timer-not-due").number("ms", second_ms)
        }
        (Check, Timers) if origin_phase == Some(Poll) => {
            check_follows("check-after-poll", trace, first, second)
        }
        (Check, Timers) if origin_phase == Some(Timers) => {
            check_follows("check-after-timers", trace, first, second)
        }
        (Check, Timers) => Statement::new("check-finishes"),
        (Timers, Check) if origin_phase == Some(Check) => Statement::new("nested-immediate"),
        (Timers, Check | Poll) => {
            Statement::new("timer-already-due").with("phase", Fact::Phase(second_phase))
        }
        (Check, Poll) => Statement::new("next-poll"),
        (Poll, Poll) if trace.is_message(second) => Statement::new("message-order"),
        (Poll, Poll) => Statement::new("pool-order"),
        (Queue::Close, Queue::Close) => Statement::new("close-order"),
        _ => Statement::new("phase-order")
            .with("first_phase", Fact::Phase(first_phase))
            .with("second_phase", Fact::Phase(second_phase)),
    }
}

/// A rule about an immediate and a timer, the second of which was set in a phase before check.
fn check_follows(rule: &str, trace: &Trace, immediate: usize, timer: usize) -> Statement {
    let origin = origin_of(trace, timer);
    let made_there = if origin_of(trace, immediate) == origin {
        "both"
    } else {
        "one"
    };
    Statement::new(rule)
        .name("made", made_there)
        .with("origin", trace.describe(origin.unwrap_or_default()))
}

/// The macrotask during which a task was queued.
fn origin_of(trace: &Trace, task: usize) -> Option<usize> {
    let cause = trace.tasks[task].cause?;
    Some(trace.tasks[cause].macrotask)
}

/// The delay of a timer's task, or 0.
fn delay_of(trace: &Trace, task: usize) -> i64 {
    trace
        .callback_of(task)
        .and_then(|callback| callback.delay)
        .unwrap_or_default()
}

fn between_timers(trace: &Trace, first: usize, second: usize) -> Statement {
    let first_ms = delay_of(trace, first);
    let second_ms = delay_of(trace, second);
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
