//! Setting and clearing timers, and libuv's one wake-up for them all.

use super::{
    State,
    time::{HoldsMoments, Moment, Time, Usage},
    timer_lists::{Timeout, Timer, TimerLists},
    timers_phase::Pass,
};
use crate::engine::script::effect::Id;

#[derive(Clone, Debug, Default, Hash)]
pub struct Timers {
    pub lists: TimerLists,
    /// When libuv's one timer is due. Clearing a timer leaves it armed.
    pub wake: Option<Moment>,
    /// The expiry that `wake` was set for.
    pub earliest: Option<Moment>,
    /// Set while the timers phase runs the lists.
    pub pass: Option<Pass>,
    /// The timer that was just made, until anything else happens.
    pub just_made: Option<Timeout>,
}

impl HoldsMoments for Timers {
    fn visit(&mut self, visit: &mut impl FnMut(&mut Moment, Usage)) {
        self.lists.visit(visit);
        if let Some(wake) = &mut self.wake {
            visit(wake, Usage::Exact);
        }
        if let Some(earliest) = &mut self.earliest {
            visit(earliest, Usage::Exact);
        }
        if let Some(pass) = &mut self.pass {
            pass.visit(visit);
        }
    }
}

impl Timers {
    pub fn running_pass(&mut self) -> &mut Pass {
        self.pass.as_mut().expect("a timers pass is under way")
    }

    /// Sets libuv's timer to `wake`, for the list that expires first.
    pub fn arm(&mut self, expiry: Moment, wake: Moment) {
        self.earliest = Some(expiry);
        self.wake = Some(wake);
    }

    /// Takes a timer out of its list. As in Node, an emptied list is deleted only if the timer was referenced.
    pub fn clear(&mut self, id: Id, duration: i64, referenced: bool, time: &mut Time) {
        self.lists.unlink(id, duration, time);
        if !referenced {
            return;
        }
        let deleted = self.lists.delete_if_empty(duration);
        if deleted
            && let Some(pass) = &mut self.pass
            && pass.list == Some(duration)
        {
            pass.list = None;
        }
    }

    pub fn read_clock(&mut self, time: &mut Time) -> Moment {
        let now = time.read_clock();
        if let Some(pass) = &mut self.pass {
            pass.last_read = now;
        }
        now
    }
}

impl State {
    /// Starts a timer from a new read of the clock. `is_new` is false for `refresh()`.
    pub(super) fn set_timer(mut self, mut timer: Timer, is_new: bool, out: &mut Vec<Self>) {
        let timers = &mut self.data.timers;
        timer.start = timers.read_clock(&mut self.time);
        let previous = timers.just_made.take();
        if is_new {
            timers.just_made = Some(timer.timeout());
            if let Some(previous) = previous
                && timers.lists.defer(timer, previous, &mut self.time)
            {
                out.push(self);
                return;
            }
        }
        self.add_timer(timer, timer.start, out);
    }

    /// Puts an interval back after its callback. It counts from when that callback started.
    pub(super) fn repeat_timer(mut self, timer: Timer, out: &mut Vec<Self>) {
        if let Some(pass) = &mut self.data.timers.pass
            && let Some(start) = pass.repeat_from.take()
        {
            let last_read = pass.last_read;
            self.add_timer(Timer { start, ..timer }, last_read, out);
        } else {
            self.set_timer(timer, false, out);
        }
    }

    /// Adds a timer to its list. If it begins a list that expires before all others, libuv's timer is set anew.
    fn add_timer(mut self, timer: Timer, last_read: Moment, out: &mut Vec<Self>) {
        let timers = &mut self.data.timers;
        let Some(expiry) = timers.lists.add(timer, &mut self.time) else {
            out.push(self);
            return;
        };
        let (not_sooner, sooner) = match timers.earliest {
            Some(earliest) => self.split(earliest, expiry),
            None => (None, Some(self)),
        };
        out.extend(not_sooner);
        if let Some(mut state) = sooner {
            state.data.timers.arm(expiry, last_read + timer.duration);
            out.push(state);
        }
    }
}
