//! Applies the effects of a step to the loop's states.

use std::time::Instant;

use rustc_hash::FxHashMap;

use super::{
    Conditions, State,
    time::{Alternatives, Moment, Time},
    timer_lists::Timer,
};
use crate::engine::{
    script::effect::{Effect, Span, StepResult},
    search::{CutShort, Interruption},
};

/// How many variables a zone may gain within one step before the dead ones are dropped.
const COMPACT_AFTER: usize = 12;

/// The step that is being applied. Some effects depend on those around them.
struct CurrentStep<'a> {
    effects: &'a [Effect],
    conditions: &'a Conditions,
    /// For each read of the clock, the index of the last busy-wait that counts from it.
    last_waits: FxHashMap<u32, usize>,
}

impl<'a> CurrentStep<'a> {
    fn new(effects: &'a [Effect], conditions: &'a Conditions) -> Self {
        let mut last_waits = FxHashMap::default();
        for (index, effect) in effects.iter().enumerate() {
            if let Effect::BusyWait { since_read, .. } = *effect {
                last_waits.insert(since_read, index);
            }
        }
        Self {
            effects,
            conditions,
            last_waits,
        }
    }

    fn effect_before(&self, index: usize) -> Option<&Effect> {
        self.effects[..index].last()
    }

    /// Whether a busy-wait after the effect `index`, in this step or a later one, counts from a read.
    fn needs_read(&self, read: u32, index: usize) -> bool {
        self.conditions.kept_reads.contains(&read)
            || self.last_waits.get(&read).is_some_and(|wait| *wait > index)
    }
}

fn largest_zone(states: &[State]) -> usize {
    let sizes = states.iter().map(|state| state.zone().size());
    sizes.max().unwrap_or_default()
}

impl State {
    /// The states that these can be in after the step. `on_effect` sees each of them before each
    /// effect, and once more at the end.
    pub fn apply(
        mut states: Vec<Self>,
        result: &StepResult,
        conditions: &Conditions,
        deadline: Instant,
        mut on_effect: impl FnMut(usize, &mut State),
    ) -> Result<Vec<Self>, Interruption> {
        let step = CurrentStep::new(&result.effects, conditions);
        let mut compact_at = largest_zone(&states) + COMPACT_AFTER;
        let mut next = Vec::new();
        for (index, effect) in step.effects.iter().enumerate() {
            for state in &mut states {
                on_effect(index, state);
            }
            if effect.is_only_for_explanations() {
                continue;
            }
            let count_before = states.len();
            for state in states.drain(..) {
                state.apply_effect(&step, index, &mut next)?;
            }
            std::mem::swap(&mut states, &mut next);
            if states.len() > count_before || largest_zone(&states) > compact_at {
                if states.len() > Self::MOST_AT_ONCE || Instant::now() > deadline {
                    return Err(Interruption::CutShort(CutShort::TooManySchedules));
                }
                states = Self::merge(states);
                compact_at = largest_zone(&states) + COMPACT_AFTER;
            }
        }
        for state in &mut states {
            state.data.threw = result.threw;
            state.data.needs_drain = result.needs_drain;
            state.data.timers.just_made = None;
            on_effect(step.effects.len(), state);
        }
        Ok(states)
    }

    /// Adds to `out` the states that this one can be in after the effect `index`.
    fn apply_effect(
        mut self,
        step: &CurrentStep,
        index: usize,
        out: &mut Vec<Self>,
    ) -> Result<(), Interruption> {
        let effect = &step.effects[index];
        if !self.keeps_timers_back_to_back(effect) {
            self.data.timers.just_made = None;
        }
        match *effect {
            Effect::Print { .. } if !self.data.printed => {
                self.data.printed = true;
                self.take_slow_step(out);
            }
            Effect::SlowLoad => self.take_slow_step(out),
            Effect::Work(span) => {
                self.data.pool.freeze_deadlines(&mut self.time);
                self.branch(|time| time.pass(span), out);
            }
            Effect::ClockRead { read } if step.needs_read(read, index) => {
                self.data.reads.push((read, self.time.read_clock()));
                out.push(self);
            }
            Effect::BusyWait {
                since_read, span, ..
            } => self.busy_wait(since_read, span, step, index, out)?,
            Effect::SetTimer {
                id,
                duration,
                repeats,
                referenced,
            } => {
                let is_new = match step.effect_before(index) {
                    Some(Effect::Scheduled { id: made, .. }) => *made == id,
                    _ => false,
                };
                let timer = Timer {
                    id,
                    duration,
                    start: Moment::NOW,
                    repeats,
                    referenced,
                };
                self.set_timer(timer, is_new, out);
            }
            Effect::RepeatTimer {
                id,
                duration,
                referenced,
            } => {
                let timer = Timer {
                    id,
                    duration,
                    start: Moment::NOW,
                    repeats: true,
                    referenced,
                };
                self.repeat_timer(timer, out);
            }
            _ => {
                self.apply_in_place(effect, step.conditions);
                out.push(self);
            }
        }
        Ok(())
    }

    /// Applies an effect that has only one possible result.
    fn apply_in_place(&mut self, effect: &Effect, conditions: &Conditions) {
        let Self { data, time } = self;
        match *effect {
            Effect::ClearTimer {
                id,
                duration,
                referenced,
                ..
            } => data.timers.clear(id, duration, referenced, time),
            Effect::SetImmediate(id) => data.immediates.add(id),
            Effect::ClearImmediate { id, .. } => data.immediates.clear(id),
            Effect::Reference { id, referenced } => {
                data.timers.lists.set_referenced(id, referenced, time);
                data.immediates.set_referenced(id, referenced);
            }
            Effect::StartJob {
                id,
                trips,
                trips_since_26_8,
                work,
            } => {
                let trips = if conditions.release.reads_in_one_trip() {
                    trips_since_26_8
                } else {
                    trips
                };
                data.pool.submit(id, trips, work, time);
            }
            Effect::PoolSize(threads) => data.pool.threads = threads,
            Effect::Port { port, action } => data.handles.act(port, action),
            Effect::HoldServer(held) => data.handles.hold_server(held),
            Effect::CloseServer => data.handles.close_server(),
            _ => {}
        }
    }

    /// Whether timers on both sides of this effect still count as set back to back.
    fn keeps_timers_back_to_back(&self, effect: &Effect) -> bool {
        matches!(effect, Effect::SetTimer { .. } | Effect::SetImmediate(_))
            || (self.data.printed && matches!(effect, Effect::Print { .. }))
    }

    fn take_slow_step(self, out: &mut Vec<Self>) {
        let slow_step = Span {
            least: 0,
            most: self.time.bounds().slow_step,
        };
        self.branch(|time| time.pass(slow_step), out);
    }

    /// Adds to `out` one state for each way in which `pass` lets time go by.
    fn branch(self, pass: impl FnOnce(Time) -> Alternatives, out: &mut Vec<Self>) {
        let mut alternatives = pass(self.time);
        // The last one takes the data without a copy.
        let Some(last) = alternatives.pop() else {
            return;
        };
        for time in alternatives {
            let data = self.data.clone();
            out.push(Self { data, time });
        }
        out.push(Self {
            data: self.data,
            time: last,
        });
    }

    /// Keeps the main thread busy until `span` after an earlier read of the clock.
    fn busy_wait(
        mut self,
        since_read: u32,
        mut span: Span,
        step: &CurrentStep,
        index: usize,
        out: &mut Vec<Self>,
    ) -> Result<(), Interruption> {
        let reads = &mut self.data.reads;
        let Some(&(_, start)) = reads.iter().find(|(read, _)| *read == since_read) else {
            return Err(Interruption::ForgottenRead(since_read));
        };
        reads.retain(|(read, _)| step.needs_read(*read, index));
        if step.conditions.full_waits {
            span.least = span.most;
        }
        self.data.pool.freeze_deadlines(&mut self.time);

        let starts_now = step.effect_before(index) == Some(&Effect::ClockRead { read: since_read });
        if starts_now {
            self.branch(|time| time.pass(span), out);
            return Ok(());
        }
        let (over, unfinished) = self.split(start + span.most, Moment::NOW);
        out.extend(over);
        if let Some(state) = unfinished {
            state.branch(|time| pass_rest_of_wait(time, start, span), out);
        }
        Ok(())
    }
}

/// Lets time go by until `span` after `start`, of which some has passed already.
fn pass_rest_of_wait(time: Time, start: Moment, span: Span) -> Alternatives {
    let most = span.most - time.least_between(start, Moment::NOW);
    let mut alternatives = time.pass(Span { least: 0, most });
    alternatives.retain(|time| {
        time.assume(start + span.least, Moment::NOW) && time.assume(Moment::NOW, start + span.most)
    });
    alternatives
}
