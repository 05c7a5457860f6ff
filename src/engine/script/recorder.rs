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
/// A step that does more than this is not going to finish.
const MAX_EFFECTS: usize = 500_000;
/// A runaway step with this many ticks and microtasks is starving the loop.
const MANY_TASKS: usize = 1_000;

// These are set in `node/core/host.js`.
const FRAME: char = '\u{E000}';
const UNKNOWN_WORDING: char = '\u{E001}';
const MACHINE_FOLDERS: [&str; 2] = ["/loopquiz-app", "/loopquiz-tmp"];

/// Work below this is ordinary code, which the stall allowance covers.
const HEAVY_MS: f64 = 2.0;
/// QuickJS reports every 10,000 calls and jumps. A turn of a loop makes two or more.
const MS_PER_REPORT: (f64, f64) = (10_000.0 * 0.1e-6, 10_000.0 * 8e-6);
/// V8 interprets a program until it is hot, so the work of this many first reports is ten times slower at best.
const COLD_REPORTS: u32 = 100;
const MOST_MS_PER_STEP: f64 = 0.005;
const MOST_MS_PER_PRINT: f64 = 0.03;
const MOST_MS_PER_LARGE_BYTE: f64 = 5e-6;

/// The part of a run's state that lives outside the JavaScript heap, and is rewound with it.
#[derive(Clone, Default)]
pub struct RunState {
    pub clock: Clock,
    /// The value of each read.
    pub clock_reads: Vec<f64>,
    reports: u32,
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

    fn printed_too_much(&self) -> bool {
        self.output_lines > MAX_OUTPUT_LINES || self.output_bytes > MAX_OUTPUT_BYTES
    }
}

fn hide_folders(text: String) -> String {
    MACHINE_FOLDERS.iter().fold(text, |text, folder| {
        if text.contains(folder) {
            text.replace(folder, PLACEHOLDER)
        } else {
            text
        }
    })
}

pub enum Halt {
    Exited,
    Refused(Refusal),
}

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

    pub fn finish(&mut self) -> Result<Vec<Effect>, Refusal> {
        if self.halt.is_none() {
            self.settle();
        }
        let effects = mem::take(&mut self.effects);
        match self.halt.take() {
            Some(Halt::Refused(refusal)) => Err(refusal),
            _ => Ok(effects),
        }
    }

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
        let (ticks, microtasks) = (begun(Queue::Tick), begun(Queue::Microtask));
        let last_line = self.effects.iter().rev().find_map(|effect| match effect {
            Effect::Scheduled { line, .. } | Effect::Print { line, .. } => {
                Some(*line).filter(|line| *line > 0)
            }
            _ => None,
        });
        let starved = if ticks * 3 > microtasks {
            Cause::TickStarvation
        } else {
            Cause::MicrotaskStarvation
        };
        self.refuse(if ticks + microtasks < MANY_TASKS {
            otherwise.into()
        } else {
            Refusal::new(starved, "", last_line.unwrap_or_default())
        });
    }

    /// Records the time that has passed since the last effect.
    fn settle(&mut self) {
        self.run.clock.rest(&mut self.effects);
        if self.run.most_ms >= HEAVY_MS {
            let work = Effect::Work(Span::covering(
                mem::take(&mut self.run.least_ms),
                mem::take(&mut self.run.most_ms),
            ));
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
        self.settle();
        self.run.clock.observe(&effect);
        self.effects.push(effect);
    }

    /// Takes back the last `Begin`.
    pub fn retract(&mut self) {
        self.effects
            .pop_if(|effect| matches!(effect, Effect::Begin { .. }));
    }

    pub fn print(&mut self, mut text: String, to_stderr: bool, line: u32) {
        if text.contains(UNKNOWN_WORDING) {
            return self.refuse(Refusal::new(Cause::ErrorWording, "Error", line));
        }
        if text.contains(FRAME) {
            text = text
                .split_inclusive('\n')
                .filter(|row| !row.contains(FRAME))
                .collect();
        }
        let text = hide_folders(text);
        if MACHINE_FOLDERS
            .iter()
            .any(|folder| text.contains(&folder[1..]))
        {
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
        self.record(Effect::Exit {
            code,
            error: error.map(|error| hide_folders(error.chars().take(LONGEST_ERROR).collect())),
            line,
        });
        self.halt.get_or_insert(Halt::Exited);
    }

    pub fn work(&mut self, least_ms: f64, most_ms: f64) {
        self.run.least_ms += least_ms;
        self.run.most_ms += most_ms;
    }

    /// Work whose size the program states, which no wait can hide.
    pub fn stated_work(&mut self, least_ms: f64, most_ms: f64) {
        self.settle();
        self.work(least_ms, most_ms);
    }

    pub fn interpreter_report(&mut self) {
        self.run.reports += 1;
        self.work(
            MS_PER_REPORT.0
                * if self.run.reports <= COLD_REPORTS {
                    10.0
                } else {
                    1.0
                },
            MS_PER_REPORT.1,
        );
    }

    pub fn large_allocations(&mut self, bytes: usize) {
        self.work(0.0, bytes as f64 * MOST_MS_PER_LARGE_BYTE);
    }

    pub fn read_clock(&mut self, whole_ms: bool, line: u32) -> f64 {
        if self.run.most_ms >= HEAVY_MS {
            self.settle();
        } else if self.run.clock.is_repeating() {
            // What a busy-wait does between two reads is part of the wait.
            (self.run.least_ms, self.run.most_ms) = (0.0, 0.0);
        }
        let fresh = self.run.clock.is_fresh();
        let now = self.run.clock.read(whole_ms, line, &mut self.effects);
        if fresh {
            self.note_unpredictable(line);
            self.run.clock_reads.push(now);
        }
        now
    }

    pub fn note_unpredictable(&mut self, line: u32) {
        self.unpredictable_line = Some(if line > 0 {
            line
        } else {
            self.unpredictable_line.unwrap_or_default()
        });
    }
}
