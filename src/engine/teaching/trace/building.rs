//! Builds a trace from the effects of a run.

use super::{Callback, Event, Printed, Task, Trace, UNCAUGHT};
use crate::engine::{
    guides::Timeline,
    output::{is_blank, normalize},
    script::{
        effect::{Effect, Id, Queue},
        trie::{NodeId, Trie},
    },
};

impl<'a> Trace<'a> {
    /// The trace of the run that ends at `end`. Without a timeline, all times are 0.
    pub fn new(trie: &'a Trie, end: NodeId, timeline: Option<&Timeline>) -> Self {
        let mut builder = Builder::default();
        for node in trie.path(end) {
            for (index, effect) in trie[node].result.effects.iter().enumerate() {
                if let Some(time) = timeline.and_then(|timeline| timeline.before(node, index + 1)) {
                    builder.time = builder.time.max(time);
                }
                builder.add(effect);
            }
        }
        builder.trace
    }
}

#[derive(Default)]
struct Builder<'a> {
    trace: Trace<'a>,
    /// The earliest time at which the current effect can be over.
    time: i64,
    /// The events that `node/core/tasks.js` counts as landmarks.
    landmarks: Vec<usize>,
    /// Text after the last newline.
    unfinished_line: String,
    /// The last task whose error reached an 'uncaughtException' listener.
    caught_in: Option<usize>,
}

/// Where a callback waits, as far as its API tells. A later effect corrects this for timers,
/// immediates and pool jobs.
fn queue_for(api: &str) -> Option<Queue> {
    match api {
        "queueMicrotask" => Some(Queue::Microtask),
        "then" | "catch" | "finally" | "await" => None,
        _ if api.starts_with("Promise.") => None,
        "postMessage" => Some(Queue::Poll),
        "port.close" => Some(Queue::Close),
        _ => Some(Queue::Tick),
    }
}

impl<'a> Builder<'a> {
    fn add(&mut self, effect: &'a Effect) {
        if matches!(
            effect,
            Effect::Begin { .. } | Effect::Scheduled { .. } | Effect::Print { .. }
        ) {
            self.landmarks.push(self.trace.events.len());
        }
        if let Effect::Begin { queue, after } = *effect {
            self.begin_task(queue, after);
        }
        let Some(task) = self.trace.tasks.len().checked_sub(1) else {
            return;
        };
        self.trace.events.push(Event {
            effect,
            task,
            time: self.time,
        });
        if let Effect::Print { line, .. }
        | Effect::Scheduled { line, .. }
        | Effect::ClearTimer { line, .. } = *effect
            && self.trace.tasks[task].first_line == 0
        {
            self.trace.tasks[task].first_line = line;
        }
        self.apply(effect, task);
    }

    /// Updates the printed lines and the callbacks for an effect of the running task.
    fn apply(&mut self, effect: &Effect, task: usize) {
        match *effect {
            Effect::Print { ref text, line, .. } => self.print(text, line, task),
            Effect::Exit { .. } => self.print("\n", 0, task),
            Effect::Scheduled { id, ref api, line } => self.schedule(id, api, line, task),
            Effect::Runs(id) => self.run_callback(id, task),
            Effect::SetTimer {
                id,
                duration,
                referenced,
                ..
            } => {
                let start = self.time;
                self.update(id, |timer| {
                    timer.set_timer(start, duration, referenced, task)
                });
            }
            Effect::RepeatTimer {
                id,
                duration,
                referenced,
            } => {
                let start = self.trace.tasks[task].starts_at;
                self.update(id, |timer| {
                    timer.set_timer(start, duration, referenced, task)
                });
            }
            Effect::SetImmediate(id) => {
                self.update(id, |callback| callback.queue = Some(Queue::Check))
            }
            Effect::StartJob { id, .. } => {
                self.update(id, |callback| callback.queue = Some(Queue::Poll))
            }
            Effect::Reference { id, referenced } => {
                self.update(id, |callback| callback.referenced = referenced)
            }
            Effect::ClearTimer { id, line, .. } | Effect::ClearImmediate { id, line } => {
                self.update(id, |callback| callback.cleared_on_line = Some(line));
            }
            _ => {}
        }
    }

    fn begin_task(&mut self, queue: Queue, after_landmark: u32) {
        let Trace { events, tasks, .. } = &mut self.trace;
        let queued_after = if queue == Queue::Microtask {
            self.landmarks.get(after_landmark as usize).copied()
        } else {
            None
        };
        let cause = queued_after
            .and_then(|event| events.get(event))
            .map(|event| event.task);
        let macrotask = match (queue, tasks.last()) {
            (Queue::Tick | Queue::Microtask, Some(previous)) => previous.macrotask,
            _ => tasks.len(),
        };
        tasks.push(Task {
            queue,
            callback: None,
            cause,
            queued_after,
            macrotask,
            first_line: 0,
            starts_at: self.time,
            due: 0,
        });
    }

    fn schedule(&mut self, id: Id, api: &str, line: u32, task: usize) {
        if api == UNCAUGHT {
            self.caught_in = Some(task);
        }
        let callback = Callback {
            api: api.to_owned(),
            line,
            task,
            queue: queue_for(api),
            delay: None,
            due: 0,
            cleared_on_line: None,
            referenced: true,
            ran: false,
        };
        self.trace.callbacks.insert(id, callback);
    }

    fn run_callback(&mut self, id: Id, current: usize) {
        let task = &mut self.trace.tasks[current];
        if task.callback.is_none() {
            task.callback = Some(id);
        }
        let Some(callback) = self.trace.callbacks.get_mut(&id) else {
            return;
        };
        callback.ran = true;
        task.due = callback.due;
        if task.cause.is_none() && callback.task != current {
            task.cause = Some(callback.task);
        }
    }

    fn update(&mut self, id: Id, change: impl FnOnce(&mut Callback)) {
        if let Some(callback) = self.trace.callbacks.get_mut(&id) {
            change(callback);
        }
    }

    /// Adds the graded lines that this text completes.
    fn print(&mut self, text: &str, line: u32, task: usize) {
        self.unfinished_line.push_str(text);
        let Some(end) = self.unfinished_line.rfind('\n') else {
            return;
        };
        // `setTimeout(console.log, 0, 'x')` prints from no line of the program.
        let source_line = if line > 0 {
            line
        } else {
            self.trace
                .callback_of(task)
                .map_or(0, |callback| callback.line)
        };
        let finished = &self.unfinished_line[..=end];
        for text in finished.lines().filter(|text| !is_blank(text)) {
            self.trace.printed.push(Printed {
                text: text.to_owned(),
                normalized: normalize(text),
                task,
                event: self.trace.events.len() - 1,
                source_line,
                in_error_listener: self.caught_in == Some(task),
            });
        }
        self.unfinished_line.replace_range(..=end, "");
    }
}

impl Callback {
    fn set_timer(&mut self, start: i64, duration: i64, referenced: bool, task: usize) {
        self.queue = Some(Queue::Timers);
        self.delay = Some(duration);
        self.due = start + duration;
        self.referenced = referenced;
        self.task = task;
    }
}
