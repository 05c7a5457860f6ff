//! Symbolic time in whole milliseconds: the rule of `docs/engine.md` as operations on a zone.

use std::ops::Add;

use smallvec::SmallVec;

use super::zone::{UNBOUNDED, Zone};
use crate::engine::{rule::Bounds, script::effect::Span};

const NOW: usize = 0;
/// The time up to which the process may still stall before its next sleep.
const STALL_LIMIT: usize = 1;
/// The time up to which it may still stall or wait for files.
const FILE_LIMIT: usize = 2;
const FIXED_VARIABLES: usize = 3;
/// Past this allowance, which only explanations ask about, the exact split of `pass` costs too much.
const LONGEST_EXACT_STALL: i64 = 16;

/// A variable of the zone plus a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Moment {
    variable: u32,
    offset: i64,
}

impl Moment {
    /// The present. It successors; `Time::fix` makes a moment that stays.
    pub const NOW: Self = Self {
        variable: NOW as u32,
        offset: 0,
    };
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
pub enum Role {
    Exact,
    /// Only ever has to be reached.
    Earliest,
    /// Only ever must not be passed.
    Latest,
}

/// Whatever stores moments lets `Time::compact` renumber them.
pub trait Moments {
    fn visit(&mut self, visit: &mut impl FnMut(&mut Moment, Role));
}

/// The ways in which time can pass. Most operations have just one.
pub type Futures = SmallVec<[Time; 2]>;

#[derive(Clone, Debug)]
pub struct Time {
    zone: Zone,
    bounds: Bounds,
}

impl Time {
    pub fn new(bounds: Bounds) -> Self {
        let mut time = Self {
            zone: Zone::new(FIXED_VARIABLES),
            bounds,
        };
        time.restore_allowances();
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

    /// Assumes `earlier <= later`, if that is possible.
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
        later.offset
            - earlier.offset
            - self
                .zone
                .bound(earlier.variable as usize, later.variable as usize)
    }

    /// A moment that keeps the present value of `moment`.
    pub fn fix(&mut self, moment: Moment) -> Moment {
        Moment {
            variable: self.zone.copy(moment.variable as usize) as u32,
            ..moment
        }
    }

    /// Some moment at or before `latest`.
    pub fn some_time_until(&mut self, latest: Moment) -> Moment {
        let moment = self.fix(latest);
        self.zone.allow_earlier(moment.variable as usize);
        moment
    }

    /// Some moment that is not before either of these.
    pub fn some_time_after(&mut self, one: Moment, other: Moment) -> Moment {
        let moment = self.fix(one);
        self.zone.allow_later(moment.variable as usize);
        let possible = self.assume(other, moment);
        debug_assert!(possible);
        moment
    }

    /// Spends any part of the stall allowance.
    pub fn stall(&mut self) {
        self.zone.allow_later(NOW);
        self.zone.constrain(NOW, STALL_LIMIT, 0);
    }

    pub fn read_clock(&mut self) -> Moment {
        self.stall();
        self.fix(Moment::NOW)
    }

    fn set_after_now(&mut self, limit: usize, ms: i64) {
        self.zone.allow_later(limit);
        self.zone.allow_earlier(limit);
        self.zone.constrain(limit, NOW, ms);
    }

    fn restore_allowances(&mut self) {
        self.set_after_now(STALL_LIMIT, self.bounds.stall);
        self.set_after_now(FILE_LIMIT, self.bounds.stall + self.bounds.slow_step);
    }

    /// Sleeps for a millisecond or more; the caller says until when.
    pub fn sleep(&mut self) {
        self.zone.shift(NOW, 1, UNBOUNDED);
        self.restore_allowances();
    }

    /// Lets `span` go by without touching the allowances.
    pub fn pass(self, span: Span) -> Futures {
        if span.most - span.least <= 2 {
            let shifted = |ms| {
                let mut time = self.clone();
                (0..FIXED_VARIABLES).for_each(|variable| time.zone.shift(variable, ms, ms));
                time
            };
            return merged((span.least..=span.most).map(shifted));
        }
        self.keeping_stall_allowance(|zone| {
            let (stall_left, file_wait_left) =
                (zone.bound(STALL_LIMIT, NOW), zone.bound(FILE_LIMIT, NOW));
            (0..FIXED_VARIABLES).for_each(|variable| zone.shift(variable, span.least, span.most));
            zone.constrain(STALL_LIMIT, NOW, stall_left);
            zone.constrain(FILE_LIMIT, NOW, file_wait_left);
        })
    }

    /// Waits in poll for as long as file operations may still take.
    pub fn wait_for_files(self) -> Futures {
        self.keeping_stall_allowance(|zone| {
            let stall_left = zone.bound(STALL_LIMIT, NOW);
            zone.allow_later(NOW);
            zone.allow_later(STALL_LIMIT);
            zone.constrain(NOW, FILE_LIMIT, 0);
            zone.constrain(STALL_LIMIT, FILE_LIMIT, 0);
            zone.constrain(STALL_LIMIT, NOW, stall_left);
        })
    }

    /// A zone cannot say that two variables move by the same unknown amount. So it is split by
    /// the allowance that is left, which is a small whole number, and each part successors by itself.
    fn keeping_stall_allowance(self, advance: impl Fn(&mut Zone)) -> Futures {
        let exact = self.bounds.stall <= LONGEST_EXACT_STALL;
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
        if !exact {
            return merged([part(None)]);
        }
        let most_left = self.zone.bound(STALL_LIMIT, NOW);
        // The least that is left in any valuation: parts with less add nothing.
        let others = (FIXED_VARIABLES..self.zone.size())
            .filter(|&other| self.zone.bound(STALL_LIMIT, other) != UNBOUNDED);
        let least_left = others
            .map(|other| self.zone.bound(STALL_LIMIT, other) - self.zone.bound(NOW, other))
            .min();
        merged(
            (least_left.unwrap_or(most_left).clamp(0, most_left)..=most_left)
                .rev()
                .map(|left| part(Some(left))),
        )
    }

    /// Whatever can happen with a limit can happen with a later one, so only their latest values matter.
    fn loosen_limits(&mut self) {
        self.zone.allow_earlier(STALL_LIMIT);
        self.zone.allow_earlier(FILE_LIMIT);
    }

    /// Drops the variables that `holder` no longer uses, and numbers the rest in the order of use.
    pub fn compact(&mut self, holder: &mut impl Moments) {
        let mut kept: SmallVec<[usize; 16]> = (0..FIXED_VARIABLES).collect();
        let mut roles: SmallVec<[Role; 16]> =
            SmallVec::from_slice(&[Role::Exact, Role::Latest, Role::Latest]);
        holder.visit(&mut |moment, role| {
            let known = kept.iter().zip(&roles).position(|(kept, kept_role)| {
                *kept == moment.variable as usize && *kept_role == role
            });
            moment.variable = known.unwrap_or_else(|| {
                kept.push(moment.variable as usize);
                roles.push(role);
                kept.len() - 1
            }) as u32;
        });
        if !kept.iter().copied().eq(0..self.zone.size()) {
            self.zone = self.zone.select(&kept);
        }
        for (variable, role) in roles.into_iter().enumerate() {
            match role {
                Role::Exact => {}
                Role::Earliest => self.zone.allow_later(variable),
                Role::Latest => self.zone.allow_earlier(variable),
            }
        }
    }
}

/// Joins neighbours whose union is a zone.
fn merged(times: impl IntoIterator<Item = Time>) -> Futures {
    let mut futures = Futures::new();
    for time in times {
        if !futures
            .last_mut()
            .is_some_and(|last| last.zone.absorb(&time.zone))
        {
            futures.push(time);
        }
    }
    futures
}
