//! The time that a program reads. It depends only on the steps so far, and the loop never uses it.

use rustc_hash::FxHashMap;

use super::effect::{Effect, Id, Step};
use crate::engine::rule::Bounds;

/// This many reads with no effect between them are a busy-wait.
const BUSY_WAIT_READS: u32 = 200;
/// Up to this many are a program's separate looks at the clock, with time between them.
const SEPARATE_READS: u32 = 12;
const FINE_GRAIN_MS: f64 = 0.125;

/// A program that reads the clock is run under each of these; `clock_comparison.rs` compares the runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ClockKind {
    /// Everything happens as early as it can.
    #[default]
    Early,
    /// Everything happens late, and unpredictable values differ from the early ones.
    Late,
    /// Like `Early`, but each run of reads starts a little in the past. Where a busy-wait then
    /// ends shows which read its deadline was counted from.
    Backwards,
}

#[derive(Clone, Default)]
pub struct Clock {
    clock_kind: ClockKind,
    now: f64,
    read: u32,
    reads: u32,
    whole_ms: bool,
    line: u32,
    printed: bool,
    due: FxHashMap<Id, f64>,
}

impl Clock {
    pub fn new(clock_kind: ClockKind) -> Self {
        Self {
            clock_kind,
            ..Self::default()
        }
    }

    pub fn is_late(&self) -> bool {
        self.clock_kind == ClockKind::Late
    }

    pub fn is_fresh(&self) -> bool {
        self.reads == 0
    }

    /// Whether the next read begins a run of reads, or makes it a busy-wait.
    pub fn wants_line(&self) -> bool {
        self.reads == 0 || self.reads == BUSY_WAIT_READS
    }

    pub fn is_repeating(&self) -> bool {
        self.reads > SEPARATE_READS
    }

    fn is_spinning(&self) -> bool {
        self.reads > BUSY_WAIT_READS
    }

    pub fn read(&mut self, whole_ms: bool, line: u32, effects: &mut Vec<Effect>) -> f64 {
        if self.wants_line() {
            self.line = line;
        }
        self.reads = self.reads.saturating_add(1);
        self.whole_ms = whole_ms;
        let grain = if whole_ms { 1.0 } else { FINE_GRAIN_MS };
        // A waiting clock holds each value for a few reads, so that a second wait starts where the first ended.
        self.now += match (self.clock_kind, self.reads) {
            (ClockKind::Late, ..=SEPARATE_READS) => 1.5,
            (ClockKind::Backwards, 1) => -f64::from(1 + self.read * 3 % 7),
            (_, ..=BUSY_WAIT_READS) => 0.0,
            (ClockKind::Late, _) => 2.0 * grain,
            (ClockKind::Early, reads) if reads % 4 == 0 => grain,
            (ClockKind::Backwards, reads) if reads % 3 == 0 => grain,
            _ => 0.0,
        };
        if self.reads == 1 {
            self.read += 1;
            effects.push(Effect::ClockRead { read: self.read });
        }
        self.now
    }

    /// Ends the current run of reads.
    pub fn rest(&mut self, effects: &mut Vec<Effect>) {
        if self.is_spinning() {
            effects.push(Effect::UnmeasuredWait {
                read: self.read,
                until: self.now,
                whole_ms: self.whole_ms,
                line: self.line,
            });
        }
        self.reads = 0;
    }

    fn pass(&mut self, least: i64, most: i64) {
        self.now += if self.is_late() { most } else { least } as f64;
    }

    pub fn begin(&mut self, step: Step) {
        if let Step::Timer(id) | Step::Job(id) = step {
            self.now = self.now.max(self.due.remove(&id).unwrap_or(self.now));
            self.pass(0, Bounds::STANDARD.stall);
        }
    }

    pub fn observe(&mut self, effect: &Effect) {
        let slow_step = Bounds::STANDARD.slow_step;
        match *effect {
            Effect::SetTimer { id, duration, .. } | Effect::RepeatTimer { id, duration, .. } => {
                // A timer can fire up to a millisecond early.
                let wait = if self.is_late() {
                    duration
                } else {
                    duration - 1
                };
                self.due.insert(id, self.now + wait as f64);
            }
            Effect::ClearTimer { id, .. } => drop(self.due.remove(&id)),
            Effect::StartJob { id, work, .. } => {
                let wait = if self.is_late() {
                    work.most + slow_step
                } else {
                    work.least
                };
                self.due.insert(id, self.now + wait as f64);
            }
            Effect::Work(span) => self.pass(span.least, span.most),
            Effect::SlowLoad => self.pass(0, slow_step),
            Effect::Print { .. } if !self.printed => {
                self.printed = true;
                self.pass(0, slow_step);
            }
            _ => {}
        }
    }
}
