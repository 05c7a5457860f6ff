//! The backlog: an optimisation that keeps a thousand timers as cheap as two, and changes no order.
//!
//! It holds timeouts that were set back to back, each no shorter than the one before. None of them
//! can matter until the one before it has left its list. Only then is it *admitted*: it joins its
//! own list, and gets a variable of the zone for its start.

use std::{
    hash::{Hash, Hasher},
    rc::Rc,
};

use super::{Timer, TimerLists};
use crate::engine::{
    event_loop::time::{HoldsMoments, Moment, Time, Usage},
    script::effect::Id,
};

/// A backlog of at most this many timeouts is admitted whole to make way for a new one.
const SHORT_BACKLOG: usize = 8;

/// A timer without its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Timeout {
    pub id: Id,
    pub duration: i64,
}

#[derive(Clone, Debug)]
pub struct Backlog {
    /// Sorted by id and by duration at once. States share them.
    timeouts: Rc<Vec<Timeout>>,
    /// The index of the first that has not been admitted.
    next: usize,
    /// The listed timer that was set just before the next one.
    predecessor: Id,
    /// The waiting timeouts started between these two moments.
    predecessor_start: Moment,
    last_start: Moment,
}

impl Hash for Backlog {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // Hashes are compared only between states that ran the same steps, so the length tells the timeouts.
        self.timeouts.len().hash(hasher);
        self.next.hash(hasher);
        self.predecessor.hash(hasher);
        self.predecessor_start.hash(hasher);
        self.last_start.hash(hasher);
    }
}

impl HoldsMoments for Backlog {
    fn visit(&mut self, visit: &mut impl FnMut(&mut Moment, Usage)) {
        visit(&mut self.predecessor_start, Usage::Exact);
        visit(&mut self.last_start, Usage::Exact);
    }
}

impl TimerLists {
    /// Puts a new timer in the backlog, if it fits there. `previous` was set just before it.
    pub fn defer(&mut self, timer: Timer, previous: Timeout, time: &mut Time) -> bool {
        let has_other_list =
            timer.duration != previous.duration && self.position(timer.duration).is_some();
        if timer.repeats
            || !timer.referenced
            || timer.duration < previous.duration
            || has_other_list
        {
            return false;
        }
        let Some(backlog) = &mut self.backlog else {
            return self.begin_backlog(timer, previous);
        };
        if backlog.timeouts.last() == Some(&previous) {
            Rc::make_mut(&mut backlog.timeouts).push(timer.timeout());
            backlog.last_start = timer.start;
            return true;
        }
        if self.waiting().len() > SHORT_BACKLOG {
            return false;
        }
        while self.backlog.is_some() {
            self.admit_next(time);
        }
        self.defer(timer, previous, time)
    }

    /// Begins a backlog with `timer`, if `previous` is the last of its list.
    fn begin_backlog(&mut self, timer: Timer, previous: Timeout) -> bool {
        let Some(last) = self
            .get(previous.duration)
            .and_then(|list| list.timers.back())
        else {
            return false;
        };
        if last.id != previous.id {
            return false;
        }
        self.backlog = Some(Backlog {
            timeouts: Rc::new(vec![timer.timeout()]),
            next: 0,
            predecessor: last.id,
            predecessor_start: last.start,
            last_start: timer.start,
        });
        for list in &mut self.lists {
            list.after_backlog = false;
        }
        true
    }

    /// The timeouts that have not been admitted.
    fn waiting(&self) -> &[Timeout] {
        match &self.backlog {
            Some(backlog) => &backlog.timeouts[backlog.next..],
            None => &[],
        }
    }

    /// Admits timeouts until this one is not waiting.
    pub(super) fn admit_up_to(&mut self, id: Id, time: &mut Time) {
        while self
            .waiting()
            .binary_search_by_key(&id, |timeout| timeout.id)
            .is_ok()
        {
            self.admit_next(time);
        }
    }

    /// Admits timeouts until none of this duration is waiting.
    pub(super) fn admit_all_of_duration(&mut self, duration: i64, time: &mut Time) {
        while self
            .waiting()
            .binary_search_by_key(&duration, |timeout| timeout.duration)
            .is_ok()
        {
            self.admit_next(time);
        }
    }

    /// Admits the timeout that waits for this timer to leave its list, if there is one.
    pub(super) fn admit_successor_of(&mut self, id: Id, time: &mut Time) {
        if let Some(backlog) = &self.backlog
            && backlog.predecessor == id
        {
            self.admit_next(time);
        }
    }

    fn admit_next(&mut self, time: &mut Time) {
        let Some(backlog) = &mut self.backlog else {
            return;
        };
        let Timeout { id, duration } = backlog.timeouts[backlog.next];
        backlog.next += 1;
        let mut start = backlog.last_start;
        if backlog.next == backlog.timeouts.len() {
            self.backlog = None;
        } else {
            start = time.some_time_until(backlog.last_start);
            let possible = time.assume(backlog.predecessor_start, start);
            debug_assert!(possible);
            backlog.predecessor = id;
            backlog.predecessor_start = start;
        }
        let timer = Timer {
            id,
            duration,
            start,
            repeats: false,
            referenced: true,
        };
        self.link(timer, false);
    }
}
