//! The nondeterministic half of the engine: Node's loop as plain data over symbolic time.
//! Each question whose answer depends on the clock or on a thread splits the state in two.

mod effects;
mod handles;
mod immediates;
mod pool;
mod time;
mod timer_lists;
mod timers;
mod zone;

use std::{
    collections::BTreeSet,
    hash::{BuildHasher, Hash},
};

pub use zone::Zone;

use self::{
    handles::Handles,
    immediates::Immediates,
    pool::Pool,
    time::{Moment, Moments, Role, Time},
    timers::Timers,
};
use super::{
    refusal::{Cause, Refusal},
    rule::{Bounds, Release},
    script::effect::{Id, Step},
};

/// What stays the same throughout one search.
#[derive(Clone)]
pub struct Conditions {
    pub release: Release,
    pub bounds: Bounds,
    /// Clock reads that a busy-wait of a later step counts from.
    pub kept_reads: BTreeSet<u32>,
    /// Whether to know the time since the start, which makes fewer states equal.
    pub keeps_origin: bool,
    /// Busy-waits take their full length, which gives rounder times than a millisecond less.
    pub full_waits: bool,
    /// True in every supported Node.
    pub drains_between_callbacks: bool,
}

/// How time treats a program that spins on `setImmediate` until something happens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spin {
    /// It is not known to be spinning.
    No,
    /// Nothing happens during this turn.
    Idle,
    /// It has spun for as long as the next timer or job takes.
    Over,
}

/// Where the loop is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Stage {
    #[default]
    Start,
    AfterMain,
    EnterLoop,
    Timers,
    NextList,
    NextTimer,
    FireTimer {
        id: Id,
        duration: i64,
    },
    AfterTimers,
    Poll,
    NextJob,
    AfterJob,
    NextPort,
    NextMessage {
        port: u32,
        allowed: u32,
    },
    AfterMessage {
        port: u32,
        allowed: u32,
    },
    Check,
    TakeImmediates,
    NextImmediate,
    AfterImmediate,
    Close,
    NextClose,
    AfterClose,
    AfterBeforeExit,
    LastChance,
    Exited,
}

#[derive(Clone, Debug, Default, Hash)]
struct Data {
    stage: Stage,
    timers: Timers,
    immediates: Immediates,
    pool: Pool,
    handles: Handles,
    /// The timers pass that opens the loop is followed by an iteration even if nothing is alive.
    opening: bool,
    threw: bool,
    needs_drain: bool,
    printed: bool,
    polled: bool,
    reads: Vec<(u32, Moment)>,
    origin: Option<Moment>,
    /// Moments that a guide wants to know once the run is over.
    remembered: Vec<Moment>,
}

impl Moments for Data {
    fn visit(&mut self, visit: &mut impl FnMut(&mut Moment, Role)) {
        self.timers.visit(visit);
        self.pool.visit(visit);
        self.reads
            .iter_mut()
            .map(|(_, moment)| moment)
            .chain(&mut self.origin)
            .chain(&mut self.remembered)
            .for_each(|moment| visit(moment, Role::Exact));
    }
}

#[derive(Clone, Debug)]
pub struct State {
    data: Data,
    time: Time,
}

/// The states that can follow one state, each with the step that it needs first. The search takes the last one first.
pub struct Successors<'a> {
    pub next: Vec<(State, Option<Step>)>,
    pub conditions: &'a Conditions,
}

impl Successors<'_> {
    fn go(&mut self, mut state: State, stage: Stage) {
        state.data.stage = stage;
        self.next.push((state, None));
    }

    fn run(&mut self, mut state: State, step: Step, then: Stage) {
        state.data.stage = then;
        self.next.push((state, Some(step)));
    }

    fn drain(&mut self, mut state: State, then: Stage) {
        state.data.threw = false;
        if state.data.needs_drain {
            self.run(state, Step::Drain, then)
        } else {
            self.go(state, then)
        }
    }

    /// The drain between two callbacks of one phase, if one has run.
    fn drain_between(&mut self, after_callback: bool, state: State, then: Stage) {
        if after_callback && self.conditions.drains_between_callbacks {
            self.drain(state, then)
        } else {
            self.go(state, then)
        }
    }
}

impl State {
    /// For one node of the trie. Comparing them takes quadratic time.
    pub const MOST_AT_ONCE: usize = 3_000;

    pub fn new(conditions: &Conditions) -> Self {
        let mut time = Time::new(conditions.bounds);
        let origin = conditions.keeps_origin.then(|| time.fix(Moment::NOW));
        Self {
            data: Data {
                origin,
                ..Data::default()
            },
            time,
        }
    }

    pub fn stage(&self) -> Stage {
        self.data.stage
    }

    /// The fewest milliseconds since the start, if the search keeps that.
    pub fn least_elapsed(&self) -> Option<i64> {
        self.data
            .origin
            .map(|origin| self.time.least_between(origin, Moment::NOW))
    }

    pub fn remember_now(&mut self) {
        self.data.remembered.push(self.time.fix(Moment::NOW));
    }

    /// The earliest time of each remembered moment that fits all that has happened since.
    pub fn remembered_times(&self) -> Vec<i64> {
        let since_start =
            |moment: &Moment| Some(self.time.least_between(self.data.origin?, *moment));
        self.data
            .remembered
            .iter()
            .filter_map(since_start)
            .collect()
    }

    /// Whether something is going to happen that a spinning program may be waiting for.
    pub fn awaits_event(&self) -> bool {
        self.data.timers.wake.is_some() || self.data.pool.is_busy()
    }

    /// Puts the state in its canonical form, and returns a hash of all but its zone.
    pub fn fingerprint(&mut self) -> u64 {
        self.time.compact(&mut self.data);
        rustc_hash::FxBuildHasher.hash_one(&self.data)
    }

    pub fn zone(&self) -> &Zone {
        self.time.zone()
    }

    /// Joins states that differ only in their zones, where the union is a zone.
    pub fn merge(states: Vec<Self>) -> Vec<Self> {
        let mut merged: Vec<(u64, Self)> = Vec::with_capacity(states.len());
        for mut state in states {
            let fingerprint = state.fingerprint();
            if merged
                .iter()
                .any(|(other, known)| *other == fingerprint && known.zone().includes(state.zone()))
            {
                continue;
            }
            merged.retain(|(other, known)| {
                *other != fingerprint || !state.time.zone_mut().absorb(known.zone())
            });
            merged.push((fingerprint, state));
        }
        merged.into_iter().map(|(_, state)| state).collect()
    }

    /// The state where `earlier <= later`, and the state where it is not so.
    fn split(mut self, earlier: Moment, later: Moment) -> (Option<Self>, Option<Self>) {
        match (
            self.time.allows(earlier, later),
            self.time.allows(later + 1, earlier),
        ) {
            (true, false) => (Some(self), None),
            (false, _) => (None, Some(self)),
            (true, true) => {
                let mut other = self.clone();
                (
                    self.time.assume(earlier, later).then_some(self),
                    other.time.assume(later + 1, earlier).then_some(other),
                )
            }
        }
    }

    fn is_alive(&self) -> bool {
        let Data {
            timers,
            immediates,
            pool,
            handles,
            ..
        } = &self.data;
        immediates.keep_alive()
            || pool.is_busy()
            || timers.lists.keep_alive()
            || handles.keep_alive()
    }

    pub fn proceed(mut self, spin: Spin, successors: &mut Successors) -> Result<(), Refusal> {
        match self.data.stage {
            Stage::Start => successors.run(self, Step::Main, Stage::AfterMain),
            Stage::AfterMain => successors.drain(self, Stage::EnterLoop),
            Stage::EnterLoop | Stage::LastChance if self.is_alive() => {
                self.data.opening = true;
                successors.go(self, Stage::Timers);
            }
            Stage::Timers if spin == Spin::Idle && self.data.immediates.keep_alive() => {
                successors.go(self, Stage::AfterTimers)
            }
            Stage::Timers => self.begin_timers(successors),
            Stage::NextList => self.next_list(successors),
            Stage::NextTimer => self.next_timer(successors),
            Stage::FireTimer { id, duration } => self.fire_timer(id, duration, successors),
            Stage::AfterTimers if self.data.opening || self.is_alive() => {
                (self.data.opening, self.data.threw) = (false, false);
                successors.go(self, Stage::Poll);
            }
            Stage::Poll => return self.poll(spin, successors),
            Stage::NextJob => self.next_job(successors),
            Stage::AfterJob if self.data.threw => successors.go(self, Stage::NextJob),
            Stage::AfterJob => successors.drain(self, Stage::NextJob),
            Stage::NextPort => self.next_port(successors),
            Stage::NextMessage { port, allowed } => self.next_message(port, allowed, successors),
            Stage::AfterMessage { port, allowed } => {
                successors.drain(self, Stage::NextMessage { port, allowed })
            }
            Stage::Check if successors.conditions.release.drains_before_check() => {
                successors.drain(self, Stage::TakeImmediates)
            }
            Stage::Check | Stage::TakeImmediates => self.take_immediates(successors),
            Stage::NextImmediate => self.next_immediate(successors),
            Stage::AfterImmediate => self.after_immediate(successors),
            Stage::Close => self.begin_close(successors),
            Stage::NextClose => self.next_close(successors),
            Stage::AfterClose => successors.drain(self, Stage::NextClose),
            Stage::EnterLoop | Stage::AfterTimers => {
                successors.run(self, Step::BeforeExit, Stage::AfterBeforeExit)
            }
            Stage::AfterBeforeExit => successors.drain(self, Stage::LastChance),
            Stage::LastChance => successors.run(self, Step::Exit, Stage::Exited),
            Stage::Exited => {}
        }
        Ok(())
    }

    fn poll(mut self, spin: Spin, successors: &mut Successors) -> Result<(), Refusal> {
        // V8's own tasks arrive in poll at any time, and each ends in a drain. That shows only after a throw.
        if self.data.needs_drain {
            successors.drain(self.clone(), Stage::Poll);
        }
        self.data.handles.begin_poll();
        let has_work = self.data.immediates.keep_alive() || self.data.handles.are_ready();
        let may_wait = if has_work {
            spin == Spin::Over && self.awaits_event()
        } else {
            self.is_alive()
        };
        // Start-up leaves a wake-up behind, which ends the first wait at once. Only an unreferenced immediate can tell.
        if !std::mem::replace(&mut self.data.polled, true)
            && may_wait
            && self.data.immediates.are_waiting()
        {
            self.clone().wait_in_poll(false, spin, successors)?;
        }
        self.wait_in_poll(may_wait, if has_work { spin } else { Spin::No }, successors)
    }

    fn wait_in_poll(
        self,
        may_wait: bool,
        spin: Spin,
        successors: &mut Successors,
    ) -> Result<(), Refusal> {
        if self.data.pool.is_busy() && spin != Spin::Idle {
            self.poll_pool(may_wait, spin, successors);
        } else if !may_wait {
            successors.go(self, Stage::NextPort);
        } else if let Some(wake) = self.data.timers.wake {
            self.sleep_until(wake, successors);
        } else {
            let handle = if self.data.handles.has_open_server() {
                "server"
            } else {
                "port"
            };
            return Err(Refusal::new(Cause::NeverExits, handle, 0));
        }
        Ok(())
    }

    fn sleep_until(self, wake: Moment, successors: &mut Successors) {
        let (overdue, ahead) = self.split(wake, Moment::NOW);
        if let Some(state) = overdue {
            successors.go(state, Stage::NextPort);
        }
        if let Some(mut state) = ahead {
            state.time.sleep();
            if state.time.assume(wake, Moment::NOW) && state.time.assume(Moment::NOW, wake) {
                successors.go(state, Stage::NextPort);
            }
        }
    }
}
