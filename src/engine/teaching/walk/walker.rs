//! Turns the events of a trace into the stepper's frames.

use std::collections::BTreeMap;

use super::{Frame, Shown, Waiting, Walk};
use crate::engine::{
    Queue,
    script::effect::{Effect, Id},
    teaching::{
        statement::{Fact, Statement},
        trace::{Event, Trace},
    },
};

const MAX_FRAMES: usize = 1_000;
/// The `until` of a callback that never leaves its queue.
const PAST_THE_END: usize = MAX_FRAMES * 2;
/// The exit code of a module whose top-level `await` never settles.
const UNSETTLED_AWAIT: u8 = 13;

pub fn walk_through(trace: &Trace) -> Walk {
    let mut walker = Walker::new(trace);
    for (index, event) in trace.events.iter().enumerate() {
        if walker.walk.frames.len() >= MAX_FRAMES {
            walker.say(Statement::new("step-too-long"), 0, event);
            break;
        }
        walker.show(index, event);
    }
    // The sort is stable, so only timers move.
    walker.walk.waiting.sort_by_key(|waiting| waiting.due);
    walker.walk
}

/// What stands in a queue. A microtask may have no callback, so it goes by the index of its task.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Callback(Id),
    Microtask(usize),
}

struct Walker<'a> {
    trace: &'a Trace<'a>,
    walk: Walk,
    /// What is in a queue now, with its index in `walk.waiting`.
    queued: BTreeMap<Key, usize>,
    /// The microtasks that were queued just after each event.
    microtasks: BTreeMap<usize, Vec<usize>>,
    /// The last frame before the loop chose a macrotask that leads to the next line.
    before_choice: usize,
    printed_since_choice: bool,
    /// The last frame before the running task, until that task prints.
    before_task: Option<usize>,
}

impl<'a> Walker<'a> {
    fn new(trace: &'a Trace<'a>) -> Self {
        let mut microtasks: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (index, task) in trace.tasks.iter().enumerate() {
            if let Some(event) = task.queued_after
                && !trace.is_hidden(index)
            {
                microtasks.entry(event).or_default().push(index);
            }
        }
        Self {
            trace,
            walk: Walk::default(),
            queued: BTreeMap::new(),
            microtasks,
            before_choice: 0,
            printed_since_choice: false,
            before_task: None,
        }
    }

    /// Adds a frame in which the event's task is running.
    fn say(&mut self, says: Statement, line: u32, event: &Event) {
        self.walk.frames.push(Frame {
            says,
            line,
            running: Some(self.trace.tasks[event.task].queue),
            phase: self.trace.phase_of(event.task),
            clock: event.time,
        });
    }

    /// The milliseconds from the last frame to this event.
    fn time_until(&self, event: &Event) -> i64 {
        event.time - self.walk.frames.last().map_or(0, |frame| frame.clock)
    }

    /// Shows a callback in a queue from the next frame on.
    fn enqueue(&mut self, key: Key, queue: Queue, callback: Fact, due: Option<i64>) {
        self.dequeue(key);
        self.queued.insert(key, self.walk.waiting.len());
        self.walk.waiting.push(Waiting {
            queue,
            callback,
            due,
            from: self.walk.frames.len(),
            until: PAST_THE_END,
        });
    }

    fn dequeue(&mut self, key: Key) {
        if let Some(index) = self.queued.remove(&key) {
            self.walk.waiting[index].until = self.walk.frames.len();
        }
    }

    /// Adds the frames of one event, and of the microtasks that it queued.
    fn show(&mut self, index: usize, event: &Event) {
        let mut microtasks = self.microtasks.remove(&index).unwrap_or_default();
        match *event.effect {
            Effect::Begin { .. } => self.begin(event),
            Effect::Print { line, .. } => self.print(index, line, event),
            Effect::Scheduled { id, .. } => self.schedule(id, &mut microtasks, event),
            Effect::SetTimer { id, duration, .. } => {
                self.stall_before_timer(id, event);
                self.set_timer("step-set-timer", id, event.time, duration, event);
            }
            Effect::RepeatTimer { id, duration, .. } => {
                let start = self.trace.tasks[event.task].starts_at;
                self.set_timer("step-repeat", id, start, duration, event);
            }
            Effect::ClearTimer { id, line, .. } | Effect::ClearImmediate { id, line } => {
                self.dequeue(Key::Callback(id));
                self.say(self.about_callback("step-cancel", id), line, event);
            }
            Effect::Reference { id, referenced } if !referenced => {
                self.say(self.about_callback("step-unref", id), 0, event);
            }
            Effect::BusyWait { line, .. } => self.busy(self.time_until(event), line, event),
            Effect::Work(span) if span.least > 0 => self.busy(span.least, 0, event),
            Effect::Exit {
                code,
                ref error,
                line,
            } => {
                self.print(index, line, event);
                self.exit(code, error.as_deref(), line, event);
            }
            _ => {}
        }
        for task in microtasks {
            self.queue_reaction(task, event);
        }
    }

    fn about_callback(&self, rule: &str, id: Id) -> Statement {
        Statement::new(rule).with("first", self.trace.callbacks[&id].describe())
    }

    fn busy(&mut self, ms: i64, line: u32, event: &Event) {
        self.say(Statement::new("step-busy").number("ms", ms), line, event);
    }

    fn stall_before_timer(&mut self, id: Id, event: &Event) {
        let stall = self.time_until(event);
        if stall > 0 {
            let says = Statement::new("step-stall").number("ms", stall);
            self.say(says, self.trace.callbacks[&id].line, event);
        }
    }

    fn set_timer(&mut self, rule: &str, id: Id, start: i64, duration: i64, event: &Event) {
        let callback = &self.trace.callbacks[&id];
        let due = start + duration;
        self.enqueue(
            Key::Callback(id),
            Queue::Timers,
            callback.describe(),
            Some(due),
        );
        let says = Statement::new(rule)
            .name("api", &callback.api)
            .number("ms", duration)
            .number("due", due);
        self.say(says, callback.line, event);
    }

    fn exit(&mut self, code: u8, error: Option<&str>, line: u32, event: &Event) {
        let says = match error {
            Some(error) => Statement::new("step-crash").printed("error", error),
            None if line > 0 => Statement::new("step-exit"),
            None if code == UNSETTLED_AWAIT => Statement::new("step-unsettled"),
            None => Statement::new("step-end"),
        };
        self.walk.frames.push(Frame {
            says: says.number("code", code),
            line,
            running: None,
            phase: Queue::Exit,
            clock: event.time,
        });
    }

    /// Queues a microtask whose promise has just settled.
    fn queue_reaction(&mut self, task: usize, event: &Event) {
        let callback = self.trace.describe(task);
        self.enqueue(
            Key::Microtask(task),
            Queue::Microtask,
            callback.clone(),
            None,
        );
        if !self.trace.is_relay(task) {
            let line = self.walk.frames.last().map_or(0, |frame| frame.line);
            let says = Statement::new("step-promise-ready").with("first", callback);
            self.say(says, line, event);
        }
    }

    fn begin(&mut self, event: &Event) {
        let trace = self.trace;
        let task = &trace.tasks[event.task];
        let is_hidden = trace.is_hidden(event.task);
        if !is_hidden && task.macrotask == event.task {
            self.note_choice();
            self.wait_in_poll(event);
        }
        if let Some(id) = task.callback {
            self.dequeue(Key::Callback(id));
        }
        if is_hidden {
            return;
        }
        self.dequeue(Key::Microtask(event.task));
        self.before_task = self.walk.frames.len().checked_sub(1);

        let callback = trace.describe(event.task);
        let line = match callback {
            Fact::Callback { line, .. } if task.queue != Queue::Sync => line,
            _ => 0,
        };
        let rule = if trace.is_relay(event.task) {
            "step-relay"
        } else {
            "step-run"
        };
        let says = Statement::new(rule)
            .with("queue", Fact::Phase(task.queue))
            .with("first", callback);
        self.say(says, line, event);
    }

    /// Notes that the loop chooses a macrotask here. A silent one may be what decides the next
    /// line, so a choice stands until something has printed.
    fn note_choice(&mut self) {
        if self.printed_since_choice || self.before_choice == 0 {
            self.before_choice = self.walk.frames.len().saturating_sub(1);
            self.printed_since_choice = false;
        }
    }

    /// Adds a frame for the loop's wait before a macrotask, if it had to wait.
    fn wait_in_poll(&mut self, event: &Event) {
        let Some(&Frame { clock, phase, .. }) = self.walk.frames.last() else {
            return;
        };
        let is_immediate = |index: &usize| self.walk.waiting[*index].queue == Queue::Check;
        if self.queued.values().any(is_immediate) {
            return;
        }
        let waited = event.time - clock;
        let says = match self.trace.tasks[event.task].queue {
            Queue::Timers if waited > 1 => Statement::new("step-sleep").number("ms", waited),
            Queue::Poll if phase != Queue::Poll && !self.trace.is_message(event.task) => {
                Statement::new("step-wait-io")
            }
            _ => return,
        };
        self.walk.frames.push(Frame {
            says,
            line: 0,
            running: None,
            phase: Queue::Poll,
            clock,
        });
    }

    /// Adds a frame for each line that the event `index` completed.
    fn print(&mut self, index: usize, line: u32, event: &Event) {
        let unshown = &self.trace.printed[self.walk.output.len()..];
        for printed in unshown.iter().take_while(|printed| printed.event == index) {
            let frame = self.walk.frames.len();
            let decided_after = if self.printed_since_choice {
                frame - 1
            } else {
                self.before_choice
            };
            self.printed_since_choice = true;
            self.walk.output.push(Shown {
                text: printed.text.clone(),
                queue: self.trace.tasks[event.task].queue,
                frame,
                decided_after,
                begun_after: self.before_task.take().unwrap_or(frame - 1),
            });
            let says = Statement::new("step-print").printed("line", &printed.text);
            self.say(says, line.max(printed.source_line), event);
        }
    }

    /// Shows a call that schedules a callback. `microtasks` were queued just after it, and lose
    /// their first if that is this callback.
    fn schedule(&mut self, id: Id, microtasks: &mut Vec<usize>, event: &Event) {
        let trace = self.trace;
        let callback = &trace.callbacks[&id];
        let is_nodes_own =
            callback.is_internal() || (callback.line == 0 && callback.queue != Some(Queue::Poll));
        // A timer is shown at its `SetTimer`.
        if is_nodes_own || callback.queue == Some(Queue::Timers) {
            return;
        }
        let next_microtask = microtasks.first().copied();
        let queues_itself =
            next_microtask.is_some_and(|task| trace.tasks[task].callback == Some(id));
        let is_passed_over =
            !callback.ran && next_microtask.is_some_and(|task| trace.is_relay(task));
        let naming_api = |rule| Statement::new(rule).name("api", &callback.api);
        let says = match callback.queue {
            None if callback.api == "await" => Statement::new("step-await"),
            None if is_passed_over => naming_api("step-skip"),
            None | Some(Queue::Microtask) if queues_itself => {
                let key = Key::Microtask(microtasks.remove(0));
                self.enqueue(key, Queue::Microtask, callback.describe(), None);
                naming_api("step-schedule").with("queue", Fact::Phase(Queue::Microtask))
            }
            None => naming_api("step-attach"),
            Some(queue) => {
                self.enqueue(Key::Callback(id), queue, callback.describe(), None);
                let rule = if callback.is_message() {
                    "step-post"
                } else {
                    "step-schedule"
                };
                naming_api(rule).with("queue", Fact::Phase(queue))
            }
        };
        self.say(says, callback.line, event);
    }
}
