//! Node's timer lists: one for each duration, after `lib/internal/timers.js`.

use std::{
    collections::VecDeque,
    hash::{Hash, Hasher},
    rc::Rc,
};

use super::time::{Moment, Moments, Role, Time};
use crate::engine::script::effect::Id;

/// A backlog this short gives way to a new one.
const SHORT_BACKLOG: usize = 8;

#[derive(Clone, Copy, Debug, Hash)]
pub struct Timer {
    pub id: Id,
    pub duration: i64,
    pub start: Moment,
    pub repeats: bool,
    pub referenced: bool,
}

/// All timers of one duration, oldest first.
#[derive(Clone, Debug, Hash)]
pub struct List {
    pub duration: i64,
    pub expiry: Moment,
    pub timers: VecDeque<Timer>,
    /// It was made, or put back, after the backlog's timers were set.
    after_backlog: bool,
}

/// Timeouts that were set back to back, each no shorter than the one before. None of them can
/// matter until the one before it has left its list, so each gets its place and its variable
/// only then. This keeps a thousand timers as cheap as two, and changes no order.
#[derive(Clone, Debug)]
struct Backlog {
    /// Ids and durations, both rising.
    timeouts: Rc<Vec<(Id, i64)>>,
    next: usize,
    /// The timer before the next one, and its start.
    leader: (Id, Moment),
    last_start: Moment,
}

impl Hash for Backlog {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // Hashes are compared only between states that ran the same steps.
        (self.timeouts.len(), self.next, self.leader, self.last_start).hash(hasher);
    }
}

impl Backlog {
    fn waiting(&self) -> &[(Id, i64)] {
        &self.timeouts[self.next..]
    }
}

#[derive(Clone, Debug, Default, Hash)]
pub struct TimerLists {
    /// In the order that breaks a tie between equal expiries.
    lists: Vec<List>,
    backlog: Option<Backlog>,
}

impl Moments for TimerLists {
    fn visit(&mut self, visit: &mut impl FnMut(&mut Moment, Role)) {
        let listed = self.lists.iter_mut().flat_map(|list| {
            list.timers
                .iter_mut()
                .map(|timer| &mut timer.start)
                .chain([&mut list.expiry])
        });
        let bounds = self
            .backlog
            .iter_mut()
            .flat_map(|backlog| [&mut backlog.leader.1, &mut backlog.last_start]);
        listed
            .chain(bounds)
            .for_each(|moment| visit(moment, Role::Exact));
    }
}

impl TimerLists {
    pub fn all(&self) -> &[List] {
        &self.lists
    }

    pub fn get(&self, duration: i64) -> Option<&List> {
        self.position(duration).map(|index| &self.lists[index])
    }

    fn position(&self, duration: i64) -> Option<usize> {
        self.lists.iter().position(|list| list.duration == duration)
    }

    pub fn keep_alive(&self) -> bool {
        self.backlog.is_some()
            || self
                .lists
                .iter()
                .flat_map(|list| &list.timers)
                .any(|timer| timer.referenced)
    }

    /// Returns the expiry if the timer began a new list.
    pub fn add(&mut self, timer: Timer, time: &mut Time) -> Option<Moment> {
        self.unlink(timer.id, timer.duration, time);
        self.admit_while(time, |waiting| {
            waiting
                .binary_search_by_key(&timer.duration, |(_, duration)| *duration)
                .is_ok()
        });
        self.link(timer, true)
    }

    fn link(&mut self, timer: Timer, after_backlog: bool) -> Option<Moment> {
        if let Some(index) = self.position(timer.duration) {
            self.lists[index].timers.push_back(timer);
            return None;
        }
        let (duration, expiry) = (timer.duration, timer.start + timer.duration);
        let index = self
            .lists
            .iter()
            .take_while(|list| after_backlog || !list.after_backlog)
            .count();
        self.lists.insert(
            index,
            List {
                duration,
                expiry,
                timers: VecDeque::from([timer]),
                after_backlog,
            },
        );
        Some(expiry)
    }

    /// Tries to put a new timer in the backlog. `previous` is the one that was set just before it.
    pub fn defer(
        &mut self,
        timer: Timer,
        (previous, previous_duration): (Id, i64),
        time: &mut Time,
    ) -> bool {
        let has_other_list =
            timer.duration != previous_duration && self.position(timer.duration).is_some();
        if timer.repeats
            || !timer.referenced
            || timer.duration < previous_duration
            || has_other_list
        {
            return false;
        }
        if let Some(backlog) = self
            .backlog
            .as_mut()
            .filter(|backlog| backlog.timeouts.last() == Some(&(previous, previous_duration)))
        {
            Rc::make_mut(&mut backlog.timeouts).push((timer.id, timer.duration));
            backlog.last_start = timer.start;
            return true;
        }
        if self
            .backlog
            .as_ref()
            .is_some_and(|backlog| backlog.waiting().len() <= SHORT_BACKLOG)
        {
            self.admit_while(time, |_| true);
            return self.defer(timer, (previous, previous_duration), time);
        }
        let leader = self
            .get(previous_duration)
            .and_then(|list| list.timers.back())
            .filter(|leader| leader.id == previous);
        let Some(leader) = leader
            .filter(|_| self.backlog.is_none())
            .map(|leader| (leader.id, leader.start))
        else {
            return false;
        };
        self.backlog = Some(Backlog {
            timeouts: Rc::new(vec![(timer.id, timer.duration)]),
            next: 0,
            leader,
            last_start: timer.start,
        });
        self.lists
            .iter_mut()
            .for_each(|list| list.after_backlog = false);
        true
    }

    fn admit_while(&mut self, time: &mut Time, wanted: impl Fn(&[(Id, i64)]) -> bool) {
        while self
            .backlog
            .as_ref()
            .is_some_and(|backlog| wanted(backlog.waiting()))
        {
            self.admit_next(time);
        }
    }

    fn admit_next(&mut self, time: &mut Time) {
        let Some(backlog) = self.backlog.take() else {
            return;
        };
        let (id, duration) = backlog.timeouts[backlog.next];
        let mut start = backlog.last_start;
        if backlog.waiting().len() > 1 {
            start = time.some_time_until(backlog.last_start);
            let possible = time.assume(backlog.leader.1, start);
            debug_assert!(possible);
            self.backlog = Some(Backlog {
                next: backlog.next + 1,
                leader: (id, start),
                ..backlog
            });
        }
        self.link(
            Timer {
                id,
                duration,
                start,
                repeats: false,
                referenced: true,
            },
            false,
        );
    }

    fn admit_up_to(&mut self, id: Id, time: &mut Time) {
        self.admit_while(time, |waiting| {
            waiting.binary_search_by_key(&id, |(id, _)| *id).is_ok()
        });
    }

    pub fn set_referenced(&mut self, id: Id, referenced: bool, time: &mut Time) {
        self.admit_up_to(id, time);
        if let Some(timer) = self
            .lists
            .iter_mut()
            .flat_map(|list| &mut list.timers)
            .find(|timer| timer.id == id)
        {
            timer.referenced = referenced;
        }
    }

    /// The list stays, with its expiry, even if it is now empty.
    pub fn unlink(&mut self, id: Id, duration: i64, time: &mut Time) -> Option<Timer> {
        self.admit_up_to(id, time);
        if self
            .backlog
            .as_ref()
            .is_some_and(|backlog| backlog.leader.0 == id)
        {
            self.admit_next(time);
        }
        let timers = &mut self
            .lists
            .iter_mut()
            .find(|list| list.duration == duration)?
            .timers;
        timers.remove(timers.iter().position(|timer| timer.id == id)?)
    }

    /// Returns whether there was such a list.
    pub fn delete_if_empty(&mut self, duration: i64) -> bool {
        self.position(duration)
            .filter(|index| self.lists[*index].timers.is_empty())
            .map(|index| self.lists.remove(index))
            .is_some()
    }

    /// A list whose first timer is not due gets that timer's deadline, and loses its ties from now on.
    pub fn put_back(&mut self, duration: i64, expiry: Moment) {
        if let Some(list) = self
            .position(duration)
            .map(|index| self.lists.remove(index))
        {
            self.lists.push(List {
                expiry,
                after_backlog: true,
                ..list
            });
        }
    }
}
