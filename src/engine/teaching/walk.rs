//! One run as the stepper shows it: a frame for each thing that happens, with a sentence.

use std::{collections::BTreeMap, time::Instant};

use serde::{Deserialize, Serialize};

use super::{
    statement::{Fact, Statement},
    trace::{Event, Trace},
};
use crate::engine::{
    Checker, Order, Program, Queue, Refusal, Rule, TIME_LIMIT,
    script::{
        effect::{Effect, Id},
        prepare::Mode,
    },
};

const MAX_FRAMES: usize = 1_000;
const UNSETTLED_AWAIT: u8 = 13;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub says: Statement,
    /// The running source line, or 0.
    pub line: u32,
    /// The queue of the running callback.
    pub running: Option<Queue>,
    pub phase: Queue,
    /// The earliest time since the start, in milliseconds.
    pub clock: i64,
}

/// A callback that stands in a queue during the frames `from..until`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waiting {
    pub queue: Queue,
    pub callback: Fact,
    pub due: Option<i64>,
    pub from: usize,
    pub until: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    pub text: String,
    pub queue: Queue,
    pub frame: usize,
    /// The last frame before the loop chose the callback that leads to this line.
    pub decided_after: usize,
    /// The last frame before its own callback starts, or before the line if that callback has printed already.
    pub begun_after: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Walk {
    pub frames: Vec<Frame>,
    /// In the order of each queue.
    pub waiting: Vec<Waiting>,
    pub output: Vec<Shown>,
}

/// `None` if the program cannot print this order.
pub fn walk(program: &Program, order: &Order) -> Result<Option<Walk>, Refusal> {
    // Noting awaits rewrites the source. Should that ever change the output, the plain run stands in.
    let noted = Checker::with_mode(program, Mode::NotedAwaits, Instant::now() + TIME_LIMIT / 2);
    match noted.and_then(|checker| walk_with(checker, order)) {
        Ok(Some(walk)) => Ok(Some(walk)),
        _ => walk_with(
            Checker::with_mode(program, Mode::Faithful, Instant::now() + TIME_LIMIT / 2)?,
            order,
        ),
    }
}

fn walk_with(mut checker: Checker, order: &Order) -> Result<Option<Walk>, Refusal> {
    // Listing first tells the checker whether the program spins.
    checker.first_orders(Rule::default())?;
    let Some((witness, timeline)) = checker.least_delayed_run(Rule::default(), order)? else {
        return Ok(None);
    };
    let trace = Trace::new(checker.trie(), witness.end, Some(&timeline));
    let mut walker = Walker::new(&trace);
    for (index, event) in trace.events.iter().enumerate() {
        if walker.walk.frames.len() >= MAX_FRAMES {
            walker.say(Statement::new("step-too-long"), 0, event);
            break;
        }
        walker.show(index, event);
    }
    // Stable, so only timers move.
    walker.walk.waiting.sort_by_key(|waiting| waiting.due);
    Ok(Some(walker.walk))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Callback(Id),
    Microtask(usize),
}

struct Walker<'a> {
    trace: &'a Trace<'a>,
    walk: Walk,
    /// Indexes into `walk.waiting`.
    queued: BTreeMap<Key, usize>,
    /// The microtasks that were queued just after each event.
    microtasks: BTreeMap<usize, Vec<usize>>,
    /// The last frame before the current turn of the loop, and whether that turn has printed.
    turn: (usize, bool),
    /// The last frame before the running task, until that task prints.
    before_task: Option<usize>,
}

impl<'a> Walker<'a> {
    fn new(trace: &'a Trace<'a>) -> Self {
        let mut microtasks: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (index, task) in trace
            .tasks
            .iter()
            .enumerate()
            .filter(|(index, _)| !trace.is_hidden(*index))
        {
            if let Some(event) = task.queued_after {
                microtasks.entry(event).or_default().push(index);
            }
        }
        Self {
            trace,
            walk: Walk::default(),
            queued: BTreeMap::new(),
            microtasks,
            turn: (0, false),
            before_task: None,
        }
    }

    fn say(&mut self, says: Statement, line: u32, event: &Event) {
        let (running, phase) = (
            Some(self.trace.tasks[event.task].queue),
            self.trace.phase_of(event.task),
        );
        self.walk.frames.push(Frame {
            says,
            line,
            running,
            phase,
            clock: event.time,
        });
    }

    fn clock(&self) -> i64 {
        self.walk.frames.last().map_or(0, |frame| frame.clock)
    }

    /// From the next frame on.
    fn enqueue(&mut self, key: Key, queue: Queue, callback: Fact, due: Option<i64>) {
        self.dequeue(key);
        self.queued.insert(key, self.walk.waiting.len());
        self.walk.waiting.push(Waiting {
            queue,
            callback,
            due,
            from: self.walk.frames.len(),
            until: MAX_FRAMES * 2,
        });
    }

    fn dequeue(&mut self, key: Key) {
        if let Some(index) = self.queued.remove(&key) {
            self.walk.waiting[index].until = self.walk.frames.len();
        }
    }

    fn show(&mut self, index: usize, event: &Event) {
        let trace = self.trace;
        let mut microtasks = self.microtasks.remove(&index).unwrap_or_default();
        match *event.effect {
            Effect::Begin { .. } => self.begin(event),
            Effect::Print { line, .. } => self.print(index, line, event),
            Effect::Scheduled { id, .. } => self.schedule(id, &mut microtasks, event),
            Effect::SetTimer { id, duration, .. } | Effect::RepeatTimer { id, duration, .. } => {
                let (callback, repeats) = (
                    &trace.callbacks[&id],
                    matches!(event.effect, Effect::RepeatTimer { .. }),
                );
                if !repeats && event.time > self.clock() {
                    self.say(
                        Statement::new("step-stall").number("ms", event.time - self.clock()),
                        callback.line,
                        event,
                    );
                }
                let due = if repeats {
                    trace.tasks[event.task].starts_at
                } else {
                    event.time
                } + duration;
                self.enqueue(
                    Key::Callback(id),
                    Queue::Timers,
                    callback.describe(),
                    Some(due),
                );
                let says = Statement::new(if repeats {
                    "step-repeat"
                } else {
                    "step-set-timer"
                });
                self.say(
                    says.name("api", &callback.api)
                        .number("ms", duration)
                        .number("due", due),
                    callback.line,
                    event,
                );
            }
            Effect::ClearTimer { id, line, .. } | Effect::ClearImmediate { id, line } => {
                self.dequeue(Key::Callback(id));
                self.say(
                    Statement::new("step-cancel").with("first", trace.callbacks[&id].describe()),
                    line,
                    event,
                );
            }
            Effect::Reference {
                id,
                referenced: false,
            } => {
                self.say(
                    Statement::new("step-unref").with("first", trace.callbacks[&id].describe()),
                    0,
                    event,
                );
            }
            Effect::BusyWait { line, .. } => self.say(
                Statement::new("step-busy").number("ms", event.time - self.clock()),
                line,
                event,
            ),
            Effect::Work(span) if span.least > 0 => self.say(
                Statement::new("step-busy").number("ms", span.least),
                0,
                event,
            ),
            Effect::Exit {
                code,
                ref error,
                line,
            } => {
                self.print(index, line, event);
                let says = match error {
                    Some(error) => Statement::new("step-crash").printed("error", error),
                    None if line > 0 => Statement::new("step-exit"),
                    None => Statement::new(if code == UNSETTLED_AWAIT {
                        "step-unsettled"
                    } else {
                        "step-end"
                    }),
                };
                let says = says.number("code", code);
                self.walk.frames.push(Frame {
                    says,
                    line,
                    running: None,
                    phase: Queue::Exit,
                    clock: event.time,
                });
            }
            _ => {}
        }
        for task in microtasks {
            let callback = trace.describe(task);
            self.enqueue(
                Key::Microtask(task),
                Queue::Microtask,
                callback.clone(),
                None,
            );
            if !trace.is_relay(task) {
                self.say(
                    Statement::new("step-promise-ready").with("first", callback),
                    self.walk.frames.last().map_or(0, |frame| frame.line),
                    event,
                );
            }
        }
    }

    fn begin(&mut self, event: &Event) {
        let (trace, task) = (self.trace, &self.trace.tasks[event.task]);
        if trace.is_hidden(event.task) {
            return task
                .callback
                .into_iter()
                .for_each(|id| self.dequeue(Key::Callback(id)));
        }
        if task.turn == event.task {
            // A silent callback may be what decides the next line, so the choice stays before it.
            if self.turn.1 || self.turn.0 == 0 {
                self.turn = (self.walk.frames.len().saturating_sub(1), false);
            }
            self.wait_in_poll(event);
        }
        self.before_task = self.walk.frames.len().checked_sub(1);
        self.dequeue(Key::Microtask(event.task));
        task.callback
            .into_iter()
            .for_each(|id| self.dequeue(Key::Callback(id)));
        let callback = trace.describe(event.task);
        let line = if let Fact::Callback { line, .. } = callback {
            line
        } else {
            0
        };
        let says = Statement::new(if trace.is_relay(event.task) {
            "step-relay"
        } else {
            "step-run"
        })
        .with("queue", Fact::Phase(task.queue))
        .with("first", callback);
        self.say(
            says,
            if task.queue == Queue::Sync { 0 } else { line },
            event,
        );
    }

    fn wait_in_poll(&mut self, event: &Event) {
        let Some(&Frame { clock, phase, .. }) = self.walk.frames.last() else {
            return;
        };
        let has_immediates = self
            .queued
            .values()
            .any(|index| self.walk.waiting[*index].queue == Queue::Check);
        let is_message = self
            .trace
            .callback_of(event.task)
            .is_some_and(|callback| callback.api == "postMessage");
        let says = match self.trace.tasks[event.task].queue {
            Queue::Timers if event.time - clock > 1 && !has_immediates => {
                Statement::new("step-sleep").number("ms", event.time - clock)
            }
            Queue::Poll if phase != Queue::Poll && !has_immediates && !is_message => {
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

    fn print(&mut self, index: usize, line: u32, event: &Event) {
        for printed in self.trace.printed[self.walk.output.len()..]
            .iter()
            .take_while(|printed| printed.event == index)
        {
            let (frame, queue) = (self.walk.frames.len(), self.trace.tasks[event.task].queue);
            let decided_after = if self.turn.1 { frame - 1 } else { self.turn.0 };
            self.walk.output.push(Shown {
                text: printed.text.clone(),
                queue,
                frame,
                decided_after,
                begun_after: self.before_task.take().unwrap_or(frame - 1),
            });
            self.turn.1 = true;
            self.say(
                Statement::new("step-print").printed("line", &printed.text),
                line.max(printed.source_line),
                event,
            );
        }
    }

    fn schedule(&mut self, id: Id, microtasks: &mut Vec<usize>, event: &Event) {
        let callback = &self.trace.callbacks[&id];
        let is_own = |task: &usize| self.trace.tasks[*task].callback == Some(id);
        let queue = match callback.queue {
            _ if callback.is_internal()
                || callback.line == 0 && callback.queue != Some(Queue::Poll) =>
            {
                return;
            }
            Some(Queue::Timers) => return,
            None if callback.api == "await" => {
                return self.say(Statement::new("step-await"), callback.line, event);
            }
            None if !callback.ran
                && microtasks
                    .first()
                    .is_some_and(|task| self.trace.is_relay(*task)) =>
            {
                return self.say(
                    Statement::new("step-skip").name("api", &callback.api),
                    callback.line,
                    event,
                );
            }
            None | Some(Queue::Microtask) if microtasks.first().is_some_and(is_own) => {
                self.enqueue(
                    Key::Microtask(microtasks.remove(0)),
                    Queue::Microtask,
                    callback.describe(),
                    None,
                );
                Queue::Microtask
            }
            None => {
                return self.say(
                    Statement::new("step-attach").name("api", &callback.api),
                    callback.line,
                    event,
                );
            }
            Some(queue) => {
                self.enqueue(Key::Callback(id), queue, callback.describe(), None);
                queue
            }
        };
        let rule = if callback.api == "postMessage" {
            "step-post"
        } else {
            "step-schedule"
        };
        self.say(
            Statement::new(rule)
                .name("api", &callback.api)
                .with("queue", Fact::Phase(queue)),
            callback.line,
            event,
        );
    }
}
