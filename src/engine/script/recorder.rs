//! Collects the effects of the running step, and keeps the program within its limits.

use std::{collections::BTreeSet, mem};

use super::{
    clock::{Clock, ClockKind},
    effect::{Effect, Queue, Span, Step},
};
use crate::engine::{
    output::PLACEHOLDER,
    refusal::{Cause, Refusal},
};

const LONGEST_ERROR: usize = 200;
const MAX_OUTPUT_LINES: usize = 20_000;
const MAX_OUTPUT_BYTES: usize = 1024 * 1024;
/// The most effects of one step. A step that makes more is not going to finish.
const MAX_EFFECTS: usize = 500_000;
/// The number of ticks and microtasks from which a runaway step is said to starve the loop.
const MANY_TASKS: usize = 1_000;

// `node/core/host.js` defines and explains these.
const STACK_FRAME: char = '\u{E000}';
const UNKNOWN_WORDING: char = '\u{E001}';
const MACHINE_FOLDERS: [&str; 2] = ["/loopquiz-app", "/loopquiz-tmp"];

/// The least work that counts. Less is ordinary code, which the stall covers.
const HEAVY_MS: f64 = 2.0;
/// QuickJS calls its interrupt handler once in this many calls and jumps. An iteration of a loop makes two or more.
const OPERATIONS_PER_INTERRUPT: f64 = 10_000.0;
const LEAST_MS_PER_INTERRUPT: f64 = OPERATIONS_PER_INTERRUPT * 0.1e-6;
const MOST_MS_PER_INTERRUPT: f64 = OPERATIONS_PER_INTERRUPT * 8e-6;
/// For how many first interrupts a program is cold.
const COLD_INTERRUPTS: u32 = 100;
/// V8 interprets cold code, which is at least this many times slower.
const COLD_SLOWDOWN: f64 = 10.0;
const MOST_MS_PER_STEP: f64 = 0.005;
const MOST_MS_PER_PRINT: f64 = 0.03;
const MOST_MS_PER_LARGE_BYTE: f64 = 5e-6;

/// The part of a run's state that lives outside the JavaScript heap, and is rewound with it.
#[derive(Clone, Default)]
pub struct RunState {
    pub clock: Clock,
    /// What the clock showed at the start of each series of reads.
    pub clock_reads: Vec<f64>,
    interrupts: u32,
    /// The bounds of the work that has not become an effect yet.
    least_ms: f64,
    most_ms: f64,
    output_lines: usize,
    output_bytes: usize,
}

impl RunState {
    pub fn new(clock_kind: ClockKind) -> Self {
        Self {
            clock: Clock::new(clock_kind),
            ..Self::default()
        }
    }

    fn forget_work(&mut self) {
        self.least_ms = 0.0;
        self.most_ms = 0.0;
    }

    fn printed_too_much(&self) -> bool {
        self.output_lines > MAX_OUTPUT_LINES || self.output_bytes > MAX_OUTPUT_BYTES
    }
}

/// Replaces the folders that differ from machine to machine with the placeholder.
fn hide_folders(mut text: String) -> String {
    for folder in MACHINE_FOLDERS {
        if text.contains(folder) {
            text = text.replace(folder, PLACEHOLDER);
        }
    }
    text
}

/// Why the program must not run on.
pub enum Halt {
    Exited,
    Refused(Refusal),
}

/// What the running step has done so far.
#[derive(Default)]
pub struct Recorder {
    pub run: RunState,
    pub effects: Vec<Effect>,
    pub halt: Option<Halt>,
    /// The last line, or 0, that read the clock or another unpredictable value.
    pub unpredictable_line: Option<u32>,
    pub looked_for: BTreeSet<String>,
}

impl Recorder {
    pub fn begin(&mut self, step: Step) {
        self.halt = None;
        self.run.clock.begin(step);
        self.run.most_ms += MOST_MS_PER_STEP;
    }

    /// Ends the step, and returns its effects.
    pub fn finish(&mut self) -> Result<Vec<Effect>, Refusal> {
        if self.halt.is_none() {
            self.record_elapsed_time();
        }
        let effects = mem::take(&mut self.effects);
        match self.halt.take() {
            Some(Halt::Refused(refusal)) => Err(refusal),
            _ => Ok(effects),
        }
    }

    /// Halts the program. The first reason stands.
    pub fn refuse(&mut self, refusal: Refusal) {
        self.halt.get_or_insert(Halt::Refused(refusal));
    }

    /// Stops a step that has hit a limit, and names the queue if one was feeding itself.
    pub fn refuse_runaway(&mut self, otherwise: Cause) {
        let begun = |wanted| {
            self.effects
                .iter()
                .filter(|effect| matches!(effect, Effect::Begin { queue, .. } if *queue == wanted))
                .count()
        };
        let ticks = begun(Queue::Tick);
        let microtasks = begun(Queue::Microtask);
        if ticks + microtasks < MANY_TASKS {
            return self.refuse(otherwise.into());
        }
        let cause = if ticks * 3 > microtasks {
            Cause::TickStarvation
        } else {
            Cause::MicrotaskStarvation
        };
        self.refuse(Refusal::new(cause, "", self.last_line()));
    }

    /// The last line on which this step scheduled or printed something, or 0.
    fn last_line(&self) -> u32 {
        let line = self.effects.iter().rev().find_map(|effect| match *effect {
            Effect::Scheduled { line, .. } | Effect::Print { line, .. } if line > 0 => Some(line),
            _ => None,
        });
        line.unwrap_or_default()
    }

    /// Records the time that has passed since the last effect.
    fn record_elapsed_time(&mut self) {
        self.run.clock.end_series(&mut self.effects);
        if self.run.most_ms >= HEAVY_MS {
            let work = Effect::Work(Span::covering(self.run.least_ms, self.run.most_ms));
            self.run.forget_work();
            self.run.clock.observe(&work);
            self.effects.push(work);
        }
    }

    pub fn record(&mut self, effect: Effect) {
        if self.halt.is_some() {
            return;
        }
        if self.effects.len() > MAX_EFFECTS {
            return self.refuse_runaway(Cause::Memory);
        }
        self.record_elapsed_time();
        self.run.clock.observe(&effect);
        self.effects.push(effect);
    }

    /// Takes back the last `Begin`.
    pub fn retract(&mut self) {
        if let Some(Effect::Begin { .. }) = self.effects.last() {
            self.effects.pop();
        }
    }

    pub fn print(&mut self, mut text: String, to_stderr: bool, line: u32) {
        if text.contains(UNKNOWN_WORDING) {
            return self.refuse(Refusal::new(Cause::ErrorWording, "Error", line));
        }
        if text.contains(STACK_FRAME) {
            text = text
                .split_inclusive('\n')
                .filter(|row| !row.contains(STACK_FRAME))
                .collect();
        }
        let text = hide_folders(text);
        // A folder without its slash is left if the program took the path apart.
        let names_folder = |folder: &&str| text.contains(&folder[1..]);
        if MACHINE_FOLDERS.iter().any(names_folder) {
            return self.refuse(Refusal::new(Cause::OutsideFile, "__dirname", line));
        }
        self.run.output_lines += text.matches('\n').count();
        self.run.output_bytes += text.len();
        // The program runs on without its output: if it never ends, that is the better message.
        if !self.run.printed_too_much() {
            self.record(Effect::Print {
                text,
                to_stderr,
                line,
            });
            self.run.most_ms += MOST_MS_PER_PRINT;
        }
    }

    pub fn exit(&mut self, code: u8, error: Option<String>, line: u32) {
        if self.run.printed_too_much() {
            self.refuse(Cause::Output.into());
        }
        let error = error.map(|error| hide_folders(error.chars().take(LONGEST_ERROR).collect()));
        self.record(Effect::Exit { code, error, line });
        self.halt.get_or_insert(Halt::Exited);
    }

    pub fn add_work(&mut self, least_ms: f64, most_ms: f64) {
        self.run.least_ms += least_ms;
        self.run.most_ms += most_ms;
    }

    /// Adds work whose size the program states, which no busy-wait can hide.
    pub fn add_stated_work(&mut self, least_ms: f64, most_ms: f64) {
        self.record_elapsed_time();
        self.add_work(least_ms, most_ms);
    }

    /// Adds the work that QuickJS has done since its last interrupt.
    pub fn count_interrupt(&mut self) {
        self.run.interrupts += 1;
        let slowdown = if self.run.interrupts <= COLD_INTERRUPTS {
            COLD_SLOWDOWN
        } else {
            1.0
        };
        self.add_work(LEAST_MS_PER_INTERRUPT * slowdown, MOST_MS_PER_INTERRUPT);
    }

    pub fn add_large_allocations(&mut self, bytes: usize) {
        self.add_work(0.0, bytes as f64 * MOST_MS_PER_LARGE_BYTE);
    }

    pub fn read_clock(&mut self, whole_ms: bool, line: u32) -> f64 {
        if self.run.most_ms >= HEAVY_MS {
            self.record_elapsed_time();
        } else if self.run.clock.is_repeating() {
            // What a busy-wait does between two reads is part of the wait.
            self.run.forget_work();
        }
        let begins_series = self.run.clock.is_between_series();
        let now = self.run.clock.read(whole_ms, line, &mut self.effects);
        if begins_series {
            self.note_unpredictable(line);
            self.run.clock_reads.push(now);
        }
        now
    }

    pub fn note_looked_for(&mut self, path: String) {
        self.looked_for.insert(path);
    }

    /// Notes that the program has read an unpredictable value. A known line replaces an older one.
    pub fn note_unpredictable(&mut self, line: u32) {
        if line > 0 || self.unpredictable_line.is_none() {
            self.unpredictable_line = Some(line);
        }
    }
}
