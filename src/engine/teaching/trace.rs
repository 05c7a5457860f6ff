//! One run, read as tasks: which ran when, who queued each, and what each printed.

use std::collections::BTreeMap;

use super::statement::Fact;
use crate::engine::{
    guides::Timeline,
    output::{is_blank, normalize},
    script::{
        effect::{Effect, INTERNAL, Id, Queue},
        trie::{NodeId, Trie},
    },
};

const REJECTION: &str = "rejection";
const UNCAUGHT: &str = "uncaught";

pub struct Callback {
    pub api: String,
    pub line: u32,
    /// The task that scheduled it, or last set it again.
    pub task: usize,
    /// Where it waits. A promise's reaction waits nowhere until its promise settles.
    pub queue: Option<Queue>,
    /// For a timer.
    pub delay: Option<i64>,
    pub due: i64,
    pub cleared_on_line: Option<u32>,
    pub referenced: bool,
    pub ran: bool,
}

pub struct Task {
    pub queue: Queue,
    pub callback: Option<Id>,
    /// The task that put it in its queue.
    pub cause: Option<usize>,
    /// For a microtask, the event just before it was queued.
    pub queued_after: Option<usize>,
    /// The task of the loop that it is, or whose drain it is in.
    pub turn: usize,
    /// The first source line on which it did something, or 0.
    pub first_line: u32,
    pub starts_at: i64,
    /// For a timer.
    pub due: i64,
}

pub struct Printed {
    pub text: String,
    /// As answers are compared with it.
    pub normalized: String,
    pub task: usize,
    pub event: usize,
    pub source_line: u32,
    /// An 'uncaughtException' listener printed it.
    pub in_error_listener: bool,
}

pub struct Event<'a> {
    pub effect: &'a Effect,
    pub task: usize,
    /// The earliest that it can be over, in milliseconds from the start.
    pub time: i64,
}

#[derive(Default)]
pub struct Trace<'a> {
    pub events: Vec<Event<'a>>,
    pub tasks: Vec<Task>,
    pub callbacks: BTreeMap<Id, Callback>,
    /// The graded lines.
    pub printed: Vec<Printed>,
    /// The events that `node/core/tasks.js` counts as landmarks.
    landmarks: Vec<usize>,
    unfinished_line: String,
    /// The last task whose error reached an 'uncaughtException' listener.
    caught_in: Option<usize>,
}

impl<'a> Trace<'a> {
    /// Without a timeline, all times are 0.
    pub fn new(trie: &'a Trie, end: NodeId, timeline: Option<&Timeline>) -> Self {
        let mut trace = Self::default();
        let mut time = 0;
        for node in trie.path(end) {
            for (index, effect) in trie[node].result.effects.iter().enumerate() {
                time = time.max(
                    timeline
                        .and_then(|timeline| timeline.before(node, index + 1))
                        .unwrap_or_default(),
                );
                trace.add(effect, time);
            }
        }
        trace
    }

    fn add(&mut self, effect: &'a Effect, time: i64) {
        if matches!(
            effect,
            Effect::Begin { .. } | Effect::Scheduled { .. } | Effect::Print { .. }
        ) {
            self.landmarks.push(self.events.len());
        }
        if let Effect::Begin { queue, after } = *effect {
            self.begin(queue, after, time);
        }
        let Some(task) = self.tasks.len().checked_sub(1) else {
            return;
        };
        self.events.push(Event { effect, task, time });
        if let Effect::Print { line, .. }
        | Effect::Scheduled { line, .. }
        | Effect::ClearTimer { line, .. } = *effect
            && self.tasks[task].first_line == 0
        {
            self.tasks[task].first_line = line;
        }
        match effect {
            Effect::Print { text, line, .. } => self.print(text, *line),
            Effect::Exit { .. } => self.print("\n", 0),
            Effect::Scheduled { id, api, line } => {
                if api == UNCAUGHT {
                    self.caught_in = Some(task);
                }
                let queue = match api.as_str() {
                    "queueMicrotask" => Some(Queue::Microtask),
                    "then" | "catch" | "finally" | "await" => None,
                    "postMessage" => Some(Queue::Poll),
                    "port.close" => Some(Queue::Close),
                    api => (!api.starts_with("Promise.")).then_some(Queue::Tick),
                };
                let (api, line) = (api.clone(), *line);
                let callback = Callback {
                    api,
                    line,
                    task,
                    queue,
                    delay: None,
                    due: 0,
                    cleared_on_line: None,
                    referenced: true,
                    ran: false,
                };
                self.callbacks.insert(*id, callback);
            }
            _ => self.update_callback(effect, task, time),
        }
    }

    fn begin(&mut self, queue: Queue, after: u32, starts_at: i64) {
        let queued_after = self
            .landmarks
            .get(after as usize)
            .copied()
            .filter(|_| queue == Queue::Microtask);
        let cause = queued_after
            .and_then(|event| self.events.get(event))
            .map(|event| event.task);
        let turn = match (queue, self.tasks.last()) {
            (Queue::Tick | Queue::Microtask, Some(previous)) => previous.turn,
            _ => self.tasks.len(),
        };
        self.tasks.push(Task {
            queue,
            callback: None,
            cause,
            queued_after,
            turn,
            first_line: 0,
            starts_at,
            due: 0,
        });
    }

    fn update_callback(&mut self, effect: &Effect, current: usize, time: i64) {
        let (Effect::Runs(id)
        | Effect::SetImmediate(id)
        | Effect::SetTimer { id, .. }
        | Effect::RepeatTimer { id, .. }
        | Effect::StartJob { id, .. }
        | Effect::Reference { id, .. }
        | Effect::ClearTimer { id, .. }
        | Effect::ClearImmediate { id, .. }) = *effect
        else {
            return;
        };
        let task = &mut self.tasks[current];
        if matches!(effect, Effect::Runs(_)) {
            task.callback = task.callback.or(Some(id));
        }
        let Some(callback) = self.callbacks.get_mut(&id) else {
            return;
        };
        match *effect {
            Effect::Runs(_) => {
                (callback.ran, task.due) = (true, callback.due);
                task.cause = task
                    .cause
                    .or(Some(callback.task).filter(|cause| *cause != current));
            }
            Effect::SetTimer {
                duration,
                referenced,
                ..
            }
            | Effect::RepeatTimer {
                duration,
                referenced,
                ..
            } => {
                let start = if matches!(effect, Effect::RepeatTimer { .. }) {
                    task.starts_at
                } else {
                    time
                };
                (callback.queue, callback.delay, callback.due) =
                    (Some(Queue::Timers), Some(duration), start + duration);
                (callback.task, callback.referenced) = (current, referenced);
            }
            Effect::SetImmediate(_) => callback.queue = Some(Queue::Check),
            Effect::StartJob { .. } => callback.queue = Some(Queue::Poll),
            Effect::Reference { referenced, .. } => callback.referenced = referenced,
            Effect::ClearTimer { line, .. } | Effect::ClearImmediate { line, .. } => {
                callback.cleared_on_line = Some(line)
            }
            _ => {}
        }
    }

    fn print(&mut self, text: &str, line: u32) {
        self.unfinished_line.push_str(text);
        let Some(end) = self.unfinished_line.rfind('\n') else {
            return;
        };
        let rest = self.unfinished_line.split_off(end + 1);
        let (task, event) = (self.tasks.len() - 1, self.events.len() - 1);
        // `setTimeout(console.log, 0, 'x')` prints from no line of the program.
        let source_line = if line > 0 {
            line
        } else {
            self.callback_of(task).map_or(0, |callback| callback.line)
        };
        let in_error_listener = self.caught_in == Some(task);
        for text in std::mem::replace(&mut self.unfinished_line, rest)
            .lines()
            .filter(|text| !is_blank(text))
        {
            self.printed.push(Printed {
                text: text.to_owned(),
                normalized: normalize(text),
                task,
                event,
                source_line,
                in_error_listener,
            });
        }
    }

    pub fn callback_of(&self, task: usize) -> Option<&Callback> {
        self.callbacks.get(&self.tasks[task].callback?)
    }

    /// The phase in which a task runs.
    pub fn phase_of(&self, task: usize) -> Queue {
        self.tasks[self.tasks[task].turn].queue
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
            (Queue::Microtask, _) => named(if task.first_line > 0 { "await" } else { "step" }),
            _ => named(if task.first_line > 0 {
                "listener"
            } else {
                INTERNAL
            }),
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
        matches!(self.describe(task), Fact::Callback { api, .. } if api == "step")
    }

    /// The exit code, whether it was a crash, and the line that caused it.
    pub fn ending(&self) -> (u8, bool, u32) {
        match self.events.last().map(|event| event.effect) {
            Some(Effect::Exit { code, error, line }) => (*code, error.is_some(), *line),
            _ => (0, false, 0),
        }
    }
}

impl Callback {
    pub fn is_internal(&self) -> bool {
        [INTERNAL, REJECTION, UNCAUGHT].contains(&self.api.as_str())
    }

    pub fn describe(&self) -> Fact {
        Fact::Callback {
            api: if self.line > 0 {
                self.api.clone()
            } else {
                INTERNAL.to_owned()
            },
            line: self.line,
            prints: None,
        }
    }
}
