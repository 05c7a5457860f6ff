//! Symbolic time in whole milliseconds: the bounds of `docs/engine.md` as operations on a zone.
//!
//! Three variables are always there: the present, and two limits on how far it may run ahead before
//! the next sleep. The *stall left* is the distance from the present to the stall limit. Every read
//! of the clock adds one more variable.

use std::ops::Add;

use smallvec::SmallVec;

use super::zone::{UNBOUNDED, Zone};
use crate::engine::{rule::Bounds, script::effect::Span};

const NOW: usize = 0;
/// The time up to which the process may still stall before its next sleep.
const STALL_LIMIT: usize = 1;
/// The time up to which it may still stall or wait for files.
const FILE_LIMIT: usize = 2;
const BUILT_IN_VARIABLES: usize = 3;
/// The longest stall for which `keeping_stall_left` is exact. Past it, which only explanations ask
/// about, the split costs too much.
const LONGEST_EXACT_STALL: i64 = 16;

/// A point in time: a variable of the zone plus a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Moment {
    variable: u32,
    offset: i64,
}

impl Moment {
    /// The present. It moves; `Time::freeze` makes a moment that stays.
    pub const NOW: Self = Self {
        variable: NOW as u32,
        offset: 0,
    };
    /// The time up to which the process may still stall or wait for files. It moves too.
    pub const FILE_LIMIT: Self = Self {
        variable: FILE_LIMIT as u32,
        offset: 0,
    };
}

impl Add<i64> for Moment {
    type Output = Self;

    fn add(self, ms: i64) -> Self {
        Self {
            offset: self.offset + ms,
            ..self
        }
    }
}

/// How a stored moment is used. Forgetting what is never asked makes more states equal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Exact,
    /// A lower bound: it only ever has to be reached.
    Earliest,
    /// An upper bound: it only ever must not be passed.
    Latest,
}

/// Anything that stores moments. `Time::compact` visits them to renumber their variables.
pub trait HoldsMoments {
    fn visit(&mut self, visit: &mut impl FnMut(&mut Moment, Usage));
}

/// The ways in which time can pass. Most operations have just one.
pub type Alternatives = SmallVec<[Time; 2]>;

/// All the times that are possible in one state of the loop.
#[derive(Clone, Debug)]
pub struct Time {
    zone: Zone,
    bounds: Bounds,
}

impl Time {
    pub fn new(bounds: Bounds) -> Self {
        let mut time = Self {
            zone: Zone::new(BUILT_IN_VARIABLES),
            bounds,
        };
        time.renew_limits();
        time
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn zone(&self) -> &Zone {
        &self.zone
    }

    pub fn zone_mut(&mut self) -> &mut Zone {
        &mut self.zone
    }

    /// Whether `earlier <= later` is possible.
    pub fn allows(&self, earlier: Moment, later: Moment) -> bool {
        self.zone.allows(
            earlier.variable as usize,
            later.variable as usize,
            later.offset - earlier.offset,
        )
    }

    /// Keeps only the times with `earlier <= later`. If there are none, returns false and changes nothing.
    #[must_use]
    pub fn assume(&mut self, earlier: Moment, later: Moment) -> bool {
        self.zone.constrain(
            earlier.variable as usize,
            later.variable as usize,
            later.offset - earlier.offset,
        )
    }

    /// The fewest milliseconds that can lie between two moments.
    pub fn least_between(&self, earlier: Moment, later: Moment) -> i64 {
        let most_reversed = self
            .zone
            .bound(earlier.variable as usize, later.variable as usize);
        later.offset - earlier.offset - most_reversed
    }

    /// A moment that keeps the present value of `moment`.
    pub fn freeze(&mut self, moment: Moment) -> Moment {
        Moment {
            variable: self.zone.copy(moment.variable as usize) as u32,
            ..moment
        }
    }

    /// Some moment at or before `latest`.
    pub fn some_time_until(&mut self, latest: Moment) -> Moment {
        let moment = self.freeze(latest);
        self.zone.allow_earlier(moment.variable as usize);
        moment
    }

    /// Some moment that is not before either of these.
    pub fn some_time_after(&mut self, one: Moment, other: Moment) -> Moment {
        let moment = self.freeze(one);
        self.zone.allow_later(moment.variable as usize);
        let possible = self.assume(other, moment);
        debug_assert!(possible);
        moment
    }

    /// Lets the present move on by any amount up to the stall limit.
    pub fn stall(&mut self) {
        self.zone.allow_later(NOW);
        self.zone.constrain(NOW, STALL_LIMIT, 0);
    }

    /// The moment of a read of the clock, which a stall may come before.
    pub fn read_clock(&mut self) -> Moment {
        self.stall();
        self.freeze(Moment::NOW)
    }

    /// Forgets a limit, and puts it at most `ms` after the present.
    fn set_after_now(&mut self, limit: usize, ms: i64) {
        self.zone.allow_later(limit);
        self.zone.allow_earlier(limit);
        self.zone.constrain(limit, NOW, ms);
    }

    fn renew_limits(&mut self) {
        self.set_after_now(STALL_LIMIT, self.bounds.stall);
        self.set_after_now(FILE_LIMIT, self.bounds.stall + self.bounds.slow_step);
    }

    /// Sleeps for a millisecond or more; the caller says until when.
    pub fn sleep(&mut self) {
        self.zone.shift(NOW, 1, UNBOUNDED);
        self.renew_limits();
    }

    /// Lets `span` go by. The limits move along with the present, so none of the stall is used up.
    pub fn pass(self, span: Span) -> Alternatives {
        // A span of a few values is cheap to take value by value, which is exact.
        if span.most - span.least <= 2 {
            let shifted = |ms| {
                let mut time = self.clone();
                for variable in 0..BUILT_IN_VARIABLES {
                    time.zone.shift(variable, ms, ms);
                }
                time
            };
            return merged((span.least..=span.most).map(shifted));
        }
        self.keeping_stall_left(|zone| {
            let stall_left = zone.bound(STALL_LIMIT, NOW);
            let file_wait_left = zone.bound(FILE_LIMIT, NOW);
            for variable in 0..BUILT_IN_VARIABLES {
                zone.shift(variable, span.least, span.most);
            }
            zone.constrain(STALL_LIMIT, NOW, stall_left);
            zone.constrain(FILE_LIMIT, NOW, file_wait_left);
        })
    }

    /// Waits in poll for as long as file operations may still take.
    pub fn wait_for_files(self) -> Alternatives {
        self.keeping_stall_left(|zone| {
            let stall_left = zone.bound(STALL_LIMIT, NOW);
            zone.allow_later(NOW);
            zone.allow_later(STALL_LIMIT);
            zone.constrain(NOW, FILE_LIMIT, 0);
            zone.constrain(STALL_LIMIT, FILE_LIMIT, 0);
            zone.constrain(STALL_LIMIT, NOW, stall_left);
        })
    }

    /// Applies `advance`, which moves the present and the stall limit, and keeps the stall left.
    ///
    /// A zone cannot say that two variables move by the same unknown amount. So it is split by the
    /// stall left, which is a small whole number, and each part moves by itself.
    fn keeping_stall_left(self, advance: impl Fn(&mut Zone)) -> Alternatives {
        let part = |left: Option<i64>| {
            let mut time = self.clone();
            if let Some(left) = left {
                time.zone.constrain(NOW, STALL_LIMIT, -left);
                time.set_after_now(STALL_LIMIT, left);
            }
            time.loosen_limits();
            advance(&mut time.zone);
            time.loosen_limits();
            time
        };
        if self.bounds.stall > LONGEST_EXACT_STALL {
            return merged([part(None)]);
        }
        let most_left = self.zone.bound(STALL_LIMIT, NOW);
        let least_left = self
            .least_stall_left()
            .unwrap_or(most_left)
            .clamp(0, most_left);
        merged((least_left..=most_left).rev().map(|left| part(Some(left))))
    }

    /// The least stall left in any valuation, if a stored moment bounds it. Parts with less add nothing.
    fn least_stall_left(&self) -> Option<i64> {
        (BUILT_IN_VARIABLES..self.zone.size())
            .filter(|&other| self.zone.bound(STALL_LIMIT, other) != UNBOUNDED)
            .map(|other| self.zone.bound(STALL_LIMIT, other) - self.zone.bound(NOW, other))
            .min()
    }

    /// Drops the lower bounds of both limits. Whatever can happen with a limit can happen with a
    /// later one, so only their latest values matter.
    fn loosen_limits(&mut self) {
        self.zone.allow_earlier(STALL_LIMIT);
        self.zone.allow_earlier(FILE_LIMIT);
    }

    /// Drops the variables that `holder` no longer uses, and numbers the rest in the order of use.
    pub fn compact(&mut self, holder: &mut impl HoldsMoments) {
        let mut kept: SmallVec<[usize; 16]> = (0..BUILT_IN_VARIABLES).collect();
        let mut usages: SmallVec<[Usage; 16]> =
            SmallVec::from_slice(&[Usage::Exact, Usage::Latest, Usage::Latest]);
        holder.visit(&mut |moment, usage| {
            let old = moment.variable as usize;
            let known = kept
                .iter()
                .zip(&usages)
                .position(|(variable, used_as)| *variable == old && *used_as == usage);
            let new = known.unwrap_or(kept.len());
            if known.is_none() {
                kept.push(old);
                usages.push(usage);
            }
            moment.variable = new as u32;
        });
        let is_unchanged = kept.iter().copied().eq(0..self.zone.size());
        if !is_unchanged {
            self.zone = self.zone.select(&kept);
        }
        for (variable, usage) in usages.into_iter().enumerate() {
            match usage {
                Usage::Exact => {}
                Usage::Earliest => self.zone.allow_later(variable),
                Usage::Latest => self.zone.allow_earlier(variable),
            }
        }
    }
}

/// Joins neighbours whose union is a zone.
fn merged(times: impl IntoIterator<Item = Time>) -> Alternatives {
    let mut alternatives = Alternatives::new();
    for time in times {
        let absorbed = alternatives
            .last_mut()
            .is_some_and(|last| last.zone.absorb(&time.zone));
        if !absorbed {
            alternatives.push(time);
        }
    }
    alternatives
}
