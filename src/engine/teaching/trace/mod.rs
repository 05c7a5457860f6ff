//! One run, read as tasks: which ran when, who queued each, and what each printed.
//!
//! A *task* is one run of JavaScript from an empty stack: the program's own file, a callback of the
//! loop, a tick or a microtask. Those that are neither ticks nor microtasks are *macrotasks*.

mod building;

use std::collections::BTreeMap;

use super::statement::Fact;
use crate::engine::script::effect::{Effect, INTERNAL, Id, Queue};

// The `api` of the reports of rejections and of uncaught errors.
const REJECTION: &str = "rejection";
const UNCAUGHT: &str = "uncaught";
/// How sentences name a microtask that only passes a result along.
const RELAY: &str = "step";

/// A function that was scheduled, whether or not it ran.
pub struct Callback {
    /// The function that scheduled it.
    pub api: String,
    pub line: u32,
    /// The task that scheduled it, or last set it again.
    pub task: usize,
    /// Where it waits. A promise's reaction waits nowhere until its promise settles.
    pub queue: Option<Queue>,
    /// Its delay, if it is a timer.
    pub delay: Option<i64>,
    /// When it is due, if it is a timer.
    pub due: i64,
    pub cleared_on_line: Option<u32>,
    pub referenced: bool,
    pub ran: bool,
}

/// A task that ran. Tasks are referred to by their index in the trace.
pub struct Task {
    pub queue: Queue,
    pub callback: Option<Id>,
    /// The task that put it in its queue.
    pub cause: Option<usize>,
    /// For a microtask, the event just before it was queued.
    pub queued_after: Option<usize>,
    /// The macrotask that it is, or whose drain it is in.
    pub macrotask: usize,
    /// The first source line on which it did something, or 0.
    pub first_line: u32,
    pub starts_at: i64,
    /// When it was due, if it is a timer.
    pub due: i64,
}

/// A graded line of output.
pub struct Printed {
    pub text: String,
    /// The text as answers are compared with it.
    pub normalized: String,
    pub task: usize,
    pub event: usize,
    pub source_line: u32,
    /// Whether an 'uncaughtException' listener printed it.
    pub in_error_listener: bool,
}

/// An effect, with the task that made it.
pub struct Event<'a> {
    pub effect: &'a Effect,
    pub task: usize,
    /// The earliest that it can be over, in milliseconds from the start.
    pub time: i64,
}

/// Everything that happened in one run, in order.
#[derive(Default)]
pub struct Trace<'a> {
    pub events: Vec<Event<'a>>,
    pub tasks: Vec<Task>,
    pub callbacks: BTreeMap<Id, Callback>,
    /// The graded lines.
    pub printed: Vec<Printed>,
}

/// How a run ended.
#[derive(Default)]
pub struct Ending {
    pub code: u8,
    /// Whether an uncaught error ended it.
    pub crashed: bool,
    /// The line of the error or of `process.exit`, or 0.
    pub line: u32,
}

impl Trace<'_> {
    pub fn callback_of(&self, task: usize) -> Option<&Callback> {
        self.callbacks.get(&self.tasks[task].callback?)
    }

    /// The phase in which a task runs.
    pub fn phase_of(&self, task: usize) -> Queue {
        self.tasks[self.tasks[task].macrotask].queue
    }

    /// A task, then the task that queued it, and so on.
    pub fn lineage(&self, task: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(task), |task| {
            self.tasks[*task].cause.filter(|cause| cause < task)
        })
    }

    /// Whether a task is only Node's own bookkeeping.
    pub fn is_hidden(&self, index: usize) -> bool {
        let task = &self.tasks[index];
        let is_nodes_own =
            task.callback.is_some() && self.callback_of(index).is_none_or(Callback::is_internal);
        let prints = self
            .printed
            .binary_search_by_key(&index, |printed| printed.task)
            .is_ok();
        !prints
            && task.first_line == 0
            && (task.queue == Queue::Exit || (is_nodes_own && task.queue != Queue::Poll))
    }

    /// How a sentence names a task.
    pub fn describe(&self, index: usize) -> Fact {
        let task = &self.tasks[index];
        let named = |api: &str| Fact::Callback {
            api: api.to_owned(),
            line: task.first_line,
            prints: None,
        };
        match (task.queue, self.callback_of(index)) {
            (Queue::Sync, _) => named("main"),
            (_, Some(callback)) if callback.line > 0 && !callback.is_internal() => {
                callback.describe()
            }
            (Queue::Microtask, _) if task.first_line > 0 => named("await"),
            (Queue::Microtask, _) => named(RELAY),
            _ if task.first_line > 0 => named("listener"),
            _ => named(INTERNAL),
        }
    }

    /// Names two tasks, and adds what each prints if they would otherwise sound the same.
    pub fn describe_pair(&self, tasks: [usize; 2]) -> [Fact; 2] {
        let alike = tasks[0] != tasks[1] && self.describe(tasks[0]) == self.describe(tasks[1]);
        tasks.map(|task| match self.describe(task) {
            Fact::Callback { api, line, .. } if alike => {
                let prints = self
                    .printed
                    .iter()
                    .find(|printed| printed.task == task)
                    .map(|printed| printed.text.clone());
                Fact::Callback { api, line, prints }
            }
            plain => plain,
        })
    }

    pub fn reports_rejections(&self, task: usize) -> bool {
        self.callback_of(task)
            .is_some_and(|callback| callback.api == REJECTION)
    }

    /// Whether a task only passes a result along a chain of promises.
    pub fn is_relay(&self, task: usize) -> bool {
        matches!(self.describe(task), Fact::Callback { api, .. } if api == RELAY)
    }

    /// Whether a task delivers a message to a port.
    pub fn is_message(&self, task: usize) -> bool {
        self.callback_of(task).is_some_and(Callback::is_message)
    }

    pub fn ending(&self) -> Ending {
        match self.events.last().map(|event| event.effect) {
            Some(Effect::Exit { code, error, line }) => Ending {
                code: *code,
                crashed: error.is_some(),
                line: *line,
            },
            _ => Ending::default(),
        }
    }
}

impl Callback {
    /// Whether Node scheduled it for itself.
    pub fn is_internal(&self) -> bool {
        [INTERNAL, REJECTION, UNCAUGHT].contains(&self.api.as_str())
    }

    pub fn is_message(&self) -> bool {
        self.api == "postMessage"
    }

    /// How a sentence names it.
    pub fn describe(&self) -> Fact {
        let api = if self.line > 0 { &self.api } else { INTERNAL };
        Fact::Callback {
            api: api.to_owned(),
            line: self.line,
            prints: None,
        }
    }
}
