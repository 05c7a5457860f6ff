//! What a step's effects do to the loop.

use std::time::Instant;

use rustc_hash::FxHashMap;

use super::{
    Conditions, State,
    time::{Futures, Moment, Time},
    timer_lists::Timer,
};
use crate::engine::{
    script::effect::{Effect, Span, StepResult},
    search::{CutShort, Interruption},
};

/// Variables pile up within one step; past this many more, the dead ones are dropped.
const COMPACT_AFTER: usize = 12;

impl State {
    /// The states that these can be in after the step. `on_effect` sees each of them before each effect.
    pub fn apply(
        mut states: Vec<Self>,
        result: &StepResult,
        conditions: &Conditions,
        deadline: Instant,
        mut on_effect: impl FnMut(usize, &mut State),
    ) -> Result<Vec<Self>, Interruption> {
        let effects = &result.effects;
        let last_waits: FxHashMap<u32, usize> = (effects.iter().enumerate())
            .filter_map(|(index, effect)| {
                if let Effect::BusyWait { since_read, .. } = effect {
                    Some((*since_read, index))
                } else {
                    None
                }
            })
            .collect();
        let largest = |states: &[Self]| {
            states
                .iter()
                .map(|state| state.time.zone().size())
                .max()
                .unwrap_or_default()
        };
        let (mut compact_at, mut next) = (largest(&states) + COMPACT_AFTER, Vec::new());
        for (index, effect) in effects.iter().enumerate() {
            states.iter_mut().for_each(|state| on_effect(index, state));
            if matches!(
                effect,
                Effect::Begin { .. } | Effect::Scheduled { .. } | Effect::Runs(_)
            ) {
                continue;
            }
            let (previous, count) = (effects[..index].last(), states.len());
            let is_needed = |read| {
                conditions.kept_reads.contains(&read) || last_waits.get(&read) > Some(&index)
            };
            for mut state in states.drain(..) {
                if !state.leaves_time_alone(effect) {
                    state.data.timers.just_made = None;
                }
                match *effect {
                    Effect::ClockRead { read } if is_needed(read) => {
                        state.data.reads.push((read, state.time.read_clock()));
                        next.push(state);
                    }
                    Effect::BusyWait {
                        since_read, span, ..
                    } => {
                        let start = state
                            .data
                            .reads
                            .iter()
                            .find(|(read, _)| *read == since_read)
                            .map(|(_, start)| *start);
                        state.data.reads.retain(|(read, _)| is_needed(*read));
                        let span = if conditions.full_waits {
                            Span {
                                least: span.most,
                                ..span
                            }
                        } else {
                            span
                        };
                        let start = start.ok_or(Interruption::ForgottenRead(since_read))?;
                        state.busy_wait(
                            start,
                            span,
                            previous == Some(&Effect::ClockRead { read: since_read }),
                            &mut next,
                        );
                    }
                    Effect::SetTimer {
                        id,
                        duration,
                        repeats,
                        referenced,
                    } => {
                        let is_new = matches!(previous, Some(Effect::Scheduled { id: made, .. }) if *made == id);
                        state.set_timer(
                            Timer {
                                id,
                                duration,
                                start: Moment::NOW,
                                repeats,
                                referenced,
                            },
                            is_new,
                            &mut next,
                        );
                    }
                    _ => state.apply_one(effect, conditions, &mut next),
                }
            }
            std::mem::swap(&mut states, &mut next);
            if states.len() > count || largest(&states) > compact_at {
                if states.len() > Self::MOST_AT_ONCE || Instant::now() > deadline {
                    return Err(Interruption::CutShort(CutShort::TooManySchedules));
                }
                states = Self::merge(states);
                compact_at = largest(&states) + COMPACT_AFTER;
            }
        }
        for state in &mut states {
            (state.data.threw, state.data.needs_drain) = (result.threw, result.needs_drain);
            state.data.timers.just_made = None;
            on_effect(effects.len(), state);
        }
        Ok(states)
    }

    /// Whether timers on both sides of this effect still count as set back to back.
    fn leaves_time_alone(&self, effect: &Effect) -> bool {
        matches!(effect, Effect::SetTimer { .. } | Effect::SetImmediate(_))
            || (self.data.printed && matches!(effect, Effect::Print { .. }))
    }

    fn apply_one(mut self, effect: &Effect, conditions: &Conditions, out: &mut Vec<Self>) {
        let slow_step = Span {
            least: 0,
            most: self.time.bounds().slow_step,
        };
        let (data, time) = (&mut self.data, &mut self.time);
        match *effect {
            Effect::Print { .. } if !data.printed => {
                data.printed = true;
                return self.branch(|time| time.pass(slow_step), out);
            }
            Effect::SlowLoad => return self.branch(|time| time.pass(slow_step), out),
            Effect::Work(span) => {
                data.pool.fix_deadlines(time);
                return self.branch(|time| time.pass(span), out);
            }
            Effect::RepeatTimer {
                id,
                duration,
                referenced,
            } => {
                return self.repeat_timer(
                    Timer {
                        id,
                        duration,
                        start: Moment::NOW,
                        repeats: true,
                        referenced,
                    },
                    out,
                );
            }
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
        out.push(self);
    }

    fn branch(self, pass: impl FnOnce(Time) -> Futures, out: &mut Vec<Self>) {
        let mut futures = pass(self.time);
        let Some(last) = futures.pop() else { return };
        out.extend(futures.into_iter().map(|time| Self {
            time,
            data: self.data.clone(),
        }));
        out.push(Self {
            time: last,
            data: self.data,
        });
    }

    /// `adjacent` says that no time has passed since `start`.
    fn busy_wait(mut self, start: Moment, span: Span, adjacent: bool, out: &mut Vec<Self>) {
        self.data.pool.fix_deadlines(&mut self.time);
        if adjacent {
            return self.branch(|time| time.pass(span), out);
        }
        let (over, unfinished) = self.split(start + span.most, Moment::NOW);
        out.extend(over);
        if let Some(state) = unfinished {
            let ends_in_time = |time: &mut Time| {
                time.assume(start + span.least, Moment::NOW)
                    && time.assume(Moment::NOW, start + span.most)
            };
            state.branch(
                |time| {
                    let most = span.most - time.least_between(start, Moment::NOW);
                    let mut futures = time.pass(Span { least: 0, most });
                    futures.retain(ends_in_time);
                    futures
                },
                out,
            );
        }
    }
}
