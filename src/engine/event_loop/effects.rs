//! What a step's effects do to the loop.

use std::time::Instant;

use super::{
    Conditions, State,
    time::{Futures, Moment, Time},
};
use crate::engine::{
    script::effect::{Effect, Outcome, Span},
    search::{CutShort, Interruption},
};

/// Variables pile up within one step; past this many more, the dead ones are dropped.
const COMPACT_AFTER: usize = 12;
const MAX_STATES: usize = 2_000;

impl State {
    /// The states that this one can be in after the step. `on_effect` sees each of them before each effect.
    pub fn apply(
        mut self,
        outcome: &Outcome,
        conditions: &Conditions,
        deadline: Instant,
        mut on_effect: impl FnMut(usize, &mut State),
    ) -> Result<Vec<Self>, Interruption> {
        (self.data.threw, self.data.needs_drain) = (outcome.threw, outcome.needs_drain);
        let mut compact_at = self.time.zone().size() + COMPACT_AFTER;
        let (mut states, mut next) = (vec![self], Vec::new());
        // The duration and the count of the timers that were just made back to back.
        let mut timer_run = (0, 0);
        let waits: Vec<(usize, u32)> = (outcome.effects.iter().enumerate())
            .filter_map(
                |(index, effect)| if let Effect::Wait { anchor, .. } = effect { Some((index, *anchor)) } else { None },
            )
            .collect();
        for (index, effect) in outcome.effects.iter().enumerate() {
            states.iter_mut().for_each(|state| on_effect(index, state));
            if matches!(effect, Effect::Begin { .. } | Effect::Scheduled { .. } | Effect::Runs(_)) {
                continue;
            }
            timer_run = match *effect {
                Effect::SetTimer { duration, .. } => {
                    (duration, if timer_run.0 == duration { timer_run.1 + 1 } else { 1 })
                }
                Effect::SetImmediate(_) => timer_run,
                Effect::Print { .. } if states.iter().all(|state| state.data.printed) => timer_run,
                _ => (0, 0),
            };
            let is_needed = |mark| {
                conditions.kept_marks.contains(&mark) || waits.iter().any(|&(at, anchor)| at > index && anchor == mark)
            };
            for mut state in states.drain(..) {
                match *effect {
                    Effect::ClockRead { mark } if is_needed(mark) => {
                        state.data.marks.push((mark, state.time.read_clock()));
                        next.push(state);
                    }
                    Effect::Wait { anchor, span, .. } => {
                        let span = if conditions.full_waits { Span { least: span.most, ..span } } else { span };
                        let adjacent = index > 0 && outcome.effects[index - 1] == Effect::ClockRead { mark: anchor };
                        state.busy_wait(anchor, span, adjacent, &mut next)?;
                    }
                    _ => state.apply_one(effect, conditions, &mut next),
                }
            }
            std::mem::swap(&mut states, &mut next);
            for state in &mut states {
                if timer_run.1 >= 3 {
                    state.data.timers.fold_run(timer_run.0);
                }
                if matches!(effect, Effect::Wait { .. }) {
                    state.data.marks.retain(|&(mark, _)| is_needed(mark));
                }
            }
            if states.len() > 1 || states.iter().any(|state| state.time.zone().size() > compact_at) {
                if states.len() > MAX_STATES || Instant::now() > deadline {
                    return Err(Interruption::CutShort(CutShort::TooManySchedules));
                }
                states = Self::merge(states);
                compact_at =
                    states.iter().map(|state| state.time.zone().size()).max().unwrap_or_default() + COMPACT_AFTER;
            }
        }
        states.iter_mut().for_each(|state| on_effect(outcome.effects.len(), state));
        Ok(states)
    }

    fn apply_one(mut self, effect: &Effect, conditions: &Conditions, out: &mut Vec<Self>) {
        let slow_step = Span { least: 0, most: self.time.bounds().slow_step };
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
            Effect::SetTimer { id, duration, repeats, referenced } => {
                return self.set_timer(id, duration, repeats, referenced, out);
            }
            Effect::RepeatTimer { id, duration, referenced } => {
                return self.repeat_timer(id, duration, referenced, out);
            }
            Effect::ClearTimer { id, duration, referenced, .. } => data.timers.clear(id, duration, referenced, time),
            Effect::SetImmediate(id) => data.immediates.add(id),
            Effect::ClearImmediate { id, .. } => data.immediates.clear(id),
            Effect::Reference { id, referenced } => {
                data.timers.set_referenced(id, referenced);
                data.immediates.set_referenced(id, referenced);
            }
            Effect::StartJob { id, trips, trips_since_26_8, work } => {
                let trips = if conditions.release.reads_in_one_trip() { trips_since_26_8 } else { trips };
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
        out.extend(futures.into_iter().map(|time| Self { time, data: self.data.clone() }));
        out.push(Self { time: last, data: self.data });
    }

    /// `adjacent` says that no time has passed since the anchor.
    fn busy_wait(mut self, anchor: u32, span: Span, adjacent: bool, out: &mut Vec<Self>) -> Result<(), Interruption> {
        let &(_, start) =
            self.data.marks.iter().find(|(mark, _)| *mark == anchor).ok_or(Interruption::ForgottenMark(anchor))?;
        self.data.pool.fix_deadlines(&mut self.time);
        if adjacent {
            self.branch(|time| time.pass(span), out);
            return Ok(());
        }
        let (over, unfinished) = self.split(start + span.most, Moment::NOW);
        out.extend(over);
        if let Some(state) = unfinished {
            let ends_in_time = |time: &mut Time| {
                time.assume(start + span.least, Moment::NOW) && time.assume(Moment::NOW, start + span.most)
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
        Ok(())
    }
}
