//! The nondeterministic half of the engine: Node's loop as plain data over symbolic time.
//!
//! A `State` is the loop's queues together with a zone, which is the set of all times that are still
//! possible. Each question whose answer depends on the clock or on a thread splits the state in two.
//! `stages` has the control flow, and `effects` applies what the script did.

mod effects;
mod finished_jobs;
mod handles;
mod immediates;
mod poll;
mod pool;
mod stages;
mod time;
mod timer_lists;
mod timers;
mod timers_phase;
mod zone;

use std::{
    collections::BTreeSet,
    hash::{BuildHasher, Hash},
};

pub use self::{
    stages::{Stage, Successors},
    zone::Zone,
};

use self::{
    handles::Handles,
    immediates::Immediates,
    pool::Pool,
    time::{HoldsMoments, Moment, Time, Usage},
    timers::Timers,
};
use super::rule::{Bounds, Release};

/// The settings of one search.
#[derive(Clone)]
pub struct Conditions {
    pub release: Release,
    pub bounds: Bounds,
    /// The reads of the clock that a busy-wait of a later step counts from.
    pub kept_reads: BTreeSet<u32>,
    /// Whether states know the time since the start. That makes fewer of them equal.
    pub keeps_origin: bool,
    /// Whether busy-waits take their full length, and never a millisecond less.
    pub full_waits: bool,
    /// Whether ticks and microtasks run between two callbacks of a phase. Only a misconception denies it.
    pub drains_between_callbacks: bool,
}

/// How far a program is into a spin: a chain of immediates that waits for a timer or a job.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spin {
    /// It is not known to be spinning.
    No,
    /// It is spinning, and no timer or job ends during this iteration.
    Idle,
    /// It has spun for as long as the next timer or job takes.
    Over,
}

/// All of a state but its zone.
#[derive(Clone, Debug, Default, Hash)]
struct Data {
    stage: Stage,
    timers: Timers,
    immediates: Immediates,
    pool: Pool,
    handles: Handles,
    /// Set during the timers phase that opens the loop. An iteration follows it even if nothing is alive.
    entering: bool,
    /// Whether the last step threw an error that a listener caught.
    threw: bool,
    /// Whether ticks, microtasks or rejections are waiting.
    needs_drain: bool,
    /// Whether the first print, which is slow, is over.
    printed: bool,
    /// Whether the first poll is over.
    polled: bool,
    /// The program's reads of the clock that a busy-wait is going to count from, by their numbers.
    reads: Vec<(u32, Moment)>,
    /// The start of the process, if the search keeps it.
    origin: Option<Moment>,
    /// The moments that a guide wants to know once the run is over.
    remembered: Vec<Moment>,
}

impl HoldsMoments for Data {
    fn visit(&mut self, visit: &mut impl FnMut(&mut Moment, Usage)) {
        self.timers.visit(visit);
        self.pool.visit(visit);
        for (_, moment) in &mut self.reads {
            visit(moment, Usage::Exact);
        }
        if let Some(origin) = &mut self.origin {
            visit(origin, Usage::Exact);
        }
        for moment in &mut self.remembered {
            visit(moment, Usage::Exact);
        }
    }
}

/// One position of the loop, at every time that its zone allows.
#[derive(Clone, Debug)]
pub struct State {
    data: Data,
    time: Time,
}

impl State {
    /// The most states for one node of the trie. Comparing them takes quadratic time.
    pub const MOST_AT_ONCE: usize = 3_000;

    pub fn new(conditions: &Conditions) -> Self {
        let mut time = Time::new(conditions.bounds);
        let mut data = Data::default();
        if conditions.keeps_origin {
            data.origin = Some(time.freeze(Moment::NOW));
        }
        Self { data, time }
    }

    pub fn stage(&self) -> Stage {
        self.data.stage
    }

    /// The fewest milliseconds since the start, if the search keeps that.
    pub fn least_elapsed(&self) -> Option<i64> {
        let origin = self.data.origin?;
        Some(self.time.least_between(origin, Moment::NOW))
    }

    /// Keeps the present moment for `remembered_times`.
    pub fn remember_now(&mut self) {
        self.data.remembered.push(self.time.freeze(Moment::NOW));
    }

    /// The earliest time of each remembered moment that fits all that has happened since.
    pub fn remembered_times(&self) -> Vec<i64> {
        let Some(origin) = self.data.origin else {
            return Vec::new();
        };
        let since_start = |moment: &Moment| self.time.least_between(origin, *moment);
        self.data.remembered.iter().map(since_start).collect()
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
            let includes_it = |(other, known): &(u64, Self)| {
                *other == fingerprint && known.zone().includes(state.zone())
            };
            if merged.iter().any(includes_it) {
                continue;
            }
            merged.retain(|(other, known)| {
                let absorbed = *other == fingerprint && state.time.zone_mut().absorb(known.zone());
                !absorbed
            });
            merged.push((fingerprint, state));
        }
        merged.into_iter().map(|(_, state)| state).collect()
    }

    /// Splits into the state where `earlier <= later` and the state where it is not so. An impossible
    /// one is `None`.
    fn split(mut self, earlier: Moment, later: Moment) -> (Option<Self>, Option<Self>) {
        if !self.time.allows(earlier, later) {
            return (None, Some(self));
        }
        if !self.time.allows(later + 1, earlier) {
            return (Some(self), None);
        }
        let mut opposite = self.clone();
        let holds = self.time.assume(earlier, later);
        let fails = opposite.time.assume(later + 1, earlier);
        (holds.then_some(self), fails.then_some(opposite))
    }

    /// Whether anything keeps the process from exiting.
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
}
