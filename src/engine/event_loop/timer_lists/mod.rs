//! Node's timer lists: one for each duration, after `lib/internal/timers.js`.

mod backlog;

use std::collections::VecDeque;

use self::backlog::Backlog;
pub use self::backlog::Timeout;
use super::time::{HoldsMoments, Moment, Time, Usage};
use crate::engine::script::effect::Id;

/// A timeout or an interval. It is due `duration` milliseconds after `start`.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Timer {
    pub id: Id,
    pub duration: i64,
    pub start: Moment,
    pub repeats: bool,
    /// Whether it keeps the process alive.
    pub referenced: bool,
}

impl Timer {
    pub fn timeout(&self) -> Timeout {
        Timeout {
            id: self.id,
            duration: self.duration,
        }
    }
}

/// All timers of one duration, oldest first.
#[derive(Clone, Debug, Hash)]
pub struct List {
    pub duration: i64,
    /// When Node next looks at the list. Clearing its first timer does not move this.
    pub expiry: Moment,
    pub timers: VecDeque<Timer>,
    /// Whether it was made, or put back, after the backlog's timers were set.
    after_backlog: bool,
}

/// Every timer that is set: those in lists, and those that wait in the backlog.
#[derive(Clone, Debug, Default, Hash)]
pub struct TimerLists {
    /// The lists, in the order that breaks a tie between equal expiries.
    lists: Vec<List>,
    backlog: Option<Backlog>,
}

impl HoldsMoments for TimerLists {
    fn visit(&mut self, visit: &mut impl FnMut(&mut Moment, Usage)) {
        for list in &mut self.lists {
            for timer in &mut list.timers {
                visit(&mut timer.start, Usage::Exact);
            }
            visit(&mut list.expiry, Usage::Exact);
        }
        if let Some(backlog) = &mut self.backlog {
            backlog.visit(visit);
        }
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
        let mut listed = self.lists.iter().flat_map(|list| &list.timers);
        self.backlog.is_some() || listed.any(|timer| timer.referenced)
    }

    /// Puts a timer at the end of its list. Returns the expiry if that began a new list.
    pub fn add(&mut self, timer: Timer, time: &mut Time) -> Option<Moment> {
        self.unlink(timer.id, timer.duration, time);
        self.admit_all_of_duration(timer.duration, time);
        self.link(timer, true)
    }

    fn link(&mut self, timer: Timer, after_backlog: bool) -> Option<Moment> {
        if let Some(index) = self.position(timer.duration) {
            self.lists[index].timers.push_back(timer);
            return None;
        }
        let expiry = timer.start + timer.duration;
        let list = List {
            duration: timer.duration,
            expiry,
            timers: VecDeque::from([timer]),
            after_backlog,
        };
        // A timer from the backlog wins its ties with lists that were made after it was set.
        let index = if after_backlog {
            self.lists.len()
        } else {
            self.lists
                .iter()
                .take_while(|other| !other.after_backlog)
                .count()
        };
        self.lists.insert(index, list);
        Some(expiry)
    }

    pub fn set_referenced(&mut self, id: Id, referenced: bool, time: &mut Time) {
        self.admit_up_to(id, time);
        let mut listed = self.lists.iter_mut().flat_map(|list| &mut list.timers);
        if let Some(timer) = listed.find(|timer| timer.id == id) {
            timer.referenced = referenced;
        }
    }

    /// Takes a timer out of its list. The list stays, with its expiry, even if it is now empty.
    pub fn unlink(&mut self, id: Id, duration: i64, time: &mut Time) -> Option<Timer> {
        self.admit_up_to(id, time);
        self.admit_successor_of(id, time);
        let list_index = self.position(duration)?;
        let timers = &mut self.lists[list_index].timers;
        let index = timers.iter().position(|timer| timer.id == id)?;
        timers.remove(index)
    }

    /// Deletes the list of this duration if it is empty. Returns whether it did.
    pub fn delete_if_empty(&mut self, duration: i64) -> bool {
        let Some(index) = self.position(duration) else {
            return false;
        };
        let is_empty = self.lists[index].timers.is_empty();
        if is_empty {
            self.lists.remove(index);
        }
        is_empty
    }

    /// Gives a new expiry to a list whose first timer is not due. It loses its ties from now on.
    pub fn put_back(&mut self, duration: i64, expiry: Moment) {
        let Some(index) = self.position(duration) else {
            return;
        };
        let mut list = self.lists.remove(index);
        list.expiry = expiry;
        list.after_backlog = true;
        self.lists.push(list);
    }
}
