//! The clock that a program reads. It depends only on the steps so far, and the loop never uses it.
//!
//! Reads with no effect between them make one *series*. A long series is a busy-wait.

use rustc_hash::FxHashMap;

use super::effect::{Effect, Id, Step};
use crate::engine::rule::Bounds;

/// The length from which a series of reads is a busy-wait.
const BUSY_WAIT_READS: u32 = 200;
/// The length up to which a series is taken for separate looks at the clock, with time between them.
const SEPARATE_READS: u32 = 12;
/// The tick of a clock that shows fractions, such as `performance.now`.
const FINE_GRAIN_MS: f64 = 0.125;

/// How a clock runs. A program that reads the clock is run under each kind, and
/// `clock_comparison.rs` compares the runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ClockKind {
    /// Everything happens as early as it can.
    #[default]
    Early,
    /// Everything happens late, and unpredictable values differ from the early ones.
    Late,
    /// Like `Early`, but each series starts a little in the past. Where a busy-wait then ends shows
    /// which read its deadline was counted from.
    Backwards,
}

#[derive(Clone, Default)]
pub struct Clock {
    kind: ClockKind,
    /// Milliseconds since the start.
    now: f64,
    /// The series so far. Each is numbered by this count.
    series_count: u32,
    /// The length of the current series.
    reads: u32,
    /// Whether the last read was of a clock in whole milliseconds, as `Date` is.
    whole_ms: bool,
    /// The source line of the current series.
    line: u32,
    /// Whether the first print, which is slow, is over.
    printed: bool,
    /// When each pending timer and job ends.
    due: FxHashMap<Id, f64>,
}

impl Clock {
    pub fn new(kind: ClockKind) -> Self {
        Self {
            kind,
            ..Self::default()
        }
    }

    pub fn is_late(&self) -> bool {
        self.kind == ClockKind::Late
    }

    /// Whether the next read begins a series.
    pub fn is_between_series(&self) -> bool {
        self.reads == 0
    }

    /// Whether the next read begins a series, or makes it a busy-wait. Only those need their line.
    pub fn wants_line(&self) -> bool {
        self.reads == 0 || self.reads == BUSY_WAIT_READS
    }

    /// Whether the series is too long for separate looks at the clock.
    pub fn is_repeating(&self) -> bool {
        self.reads > SEPARATE_READS
    }

    fn is_busy_waiting(&self) -> bool {
        self.reads > BUSY_WAIT_READS
    }

    /// Returns the time in milliseconds. The first read of a series is an effect.
    pub fn read(&mut self, whole_ms: bool, line: u32, effects: &mut Vec<Effect>) -> f64 {
        if self.wants_line() {
            self.line = line;
        }
        self.reads = self.reads.saturating_add(1);
        self.whole_ms = whole_ms;
        self.now += self.advance_at_read();
        if self.reads == 1 {
            self.series_count += 1;
            effects.push(Effect::ClockRead {
                read: self.series_count,
            });
        }
        self.now
    }

    /// How far the read that is under way moves the clock.
    fn advance_at_read(&self) -> f64 {
        let grain = if self.whole_ms { 1.0 } else { FINE_GRAIN_MS };
        match (self.kind, self.reads) {
            (ClockKind::Late, ..=SEPARATE_READS) => 1.5,
            // From 1 to 7 ms, and another amount for each neighbouring series.
            (ClockKind::Backwards, 1) => -f64::from(1 + self.series_count * 3 % 7),
            (_, ..=BUSY_WAIT_READS) => 0.0,
            (ClockKind::Late, _) => 2.0 * grain,
            // Each value holds for a few reads, so that a second busy-wait starts where the first ended.
            (ClockKind::Early, reads) if reads % 4 == 0 => grain,
            (ClockKind::Backwards, reads) if reads % 3 == 0 => grain,
            _ => 0.0,
        }
    }

    /// Ends the series, and records it if it was a busy-wait.
    pub fn end_series(&mut self, effects: &mut Vec<Effect>) {
        if self.is_busy_waiting() {
            effects.push(Effect::UnmeasuredWait {
                read: self.series_count,
                until: self.now,
                whole_ms: self.whole_ms,
                line: self.line,
            });
        }
        self.reads = 0;
    }

    /// Lets the least or the most time go by, as this kind of clock does.
    fn pass(&mut self, least: i64, most: i64) {
        let ms = if self.is_late() { most } else { least };
        self.now += ms as f64;
    }

    /// Moves on to the time at which a step starts.
    pub fn begin(&mut self, step: Step) {
        if let Step::Timer(id) | Step::Job(id) = step {
            if let Some(due) = self.due.remove(&id) {
                self.now = self.now.max(due);
            }
            self.pass(0, Bounds::STANDARD.stall);
        }
    }

    /// Takes into account the time that an effect takes or waits for.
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
            Effect::ClearTimer { id, .. } => {
                self.due.remove(&id);
            }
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
