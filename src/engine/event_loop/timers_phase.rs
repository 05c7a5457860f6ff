//! The timers phase: one pass over the lists that are due, after Node's `processTimers`.

use super::{
    Stage, State, Successors,
    time::{HoldsMoments, Moment, Usage},
    timer_lists::{List, Timer},
};
use crate::engine::script::effect::{Id, Step};

/// How far the timers phase has got.
#[derive(Clone, Debug, Hash)]
pub struct Pass {
    /// The time at its start. A timer that falls due during the pass waits for the next one.
    now: Moment,
    /// The latest read of the clock, which libuv counts its next wake-up from.
    pub last_read: Moment,
    /// The duration of the list being run, until that list is deleted.
    pub list: Option<i64>,
    ran_a_list: bool,
    /// Whether a timer of the current list has run.
    ran_a_timer: bool,
    /// When the callback of the running interval started.
    pub repeat_from: Option<Moment>,
}

impl HoldsMoments for Pass {
    fn visit(&mut self, visit: &mut impl FnMut(&mut Moment, Usage)) {
        visit(&mut self.now, Usage::Exact);
        visit(&mut self.last_read, Usage::Exact);
        if let Some(repeat_from) = &mut self.repeat_from {
            visit(repeat_from, Usage::Exact);
        }
    }
}

/// What it takes for the list `first` to expire first, as pairs of `earlier <= later`. A tie goes
/// to the list with the lower index.
fn constraints_to_be_first(
    expiries: &[Moment],
    first: usize,
) -> impl Iterator<Item = (Moment, Moment)> {
    expiries.iter().enumerate().map(move |(index, &other)| {
        let margin = i64::from(index < first);
        (expiries[first] + margin, other)
    })
}

impl State {
    /// Starts a pass if libuv's timer is due.
    pub(super) fn begin_timers(mut self, successors: &mut Successors) {
        let Some(wake) = self.data.timers.wake else {
            return successors.go(self, Stage::AfterTimers);
        };
        self.time.stall();
        let (due, not_due) = self.split(wake, Moment::NOW);
        if let Some(mut state) = due {
            let now = state.time.freeze(Moment::NOW);
            let timers = &mut state.data.timers;
            timers.wake = None;
            timers.earliest = None;
            timers.pass = Some(Pass {
                now,
                last_read: now,
                list: None,
                ran_a_list: false,
                ran_a_timer: false,
                repeat_from: None,
            });
            state.data.threw = false;
            successors.go(state, Stage::NextList);
        }
        if let Some(state) = not_due {
            successors.go(state, Stage::AfterTimers);
        }
    }

    /// Goes on with each list that can be the first to expire.
    pub(super) fn next_list(self, successors: &mut Successors) {
        let lists = self.data.timers.lists.all();
        if lists.is_empty() {
            return self.end_pass(successors);
        }
        let expiries: Vec<Moment> = lists.iter().map(|list| list.expiry).collect();
        let can_be_first = |first: &usize| {
            constraints_to_be_first(&expiries, *first)
                .all(|(own, other)| self.time.allows(own, other))
        };
        let candidates: Vec<usize> = (0..lists.len()).filter(can_be_first).collect();
        // One of them takes the state without a copy.
        let Some((&lowest, others)) = candidates.split_first() else {
            return;
        };
        for &first in others.iter().rev() {
            self.clone().take_list(first, &expiries, successors);
        }
        self.take_list(lowest, &expiries, successors);
    }

    /// Assumes that the list `first` expires first. It runs if it is due, and else the pass ends.
    fn take_list(mut self, first: usize, expiries: &[Moment], successors: &mut Successors) {
        for (own, other) in constraints_to_be_first(expiries, first) {
            if !self.time.assume(own, other) {
                return;
            }
        }
        let Pass {
            now, ran_a_list, ..
        } = *self.data.timers.running_pass();
        let List {
            duration, expiry, ..
        } = self.data.timers.lists.all()[first];
        let (due, not_due) = self.split(expiry, now);
        if let Some(mut state) = due {
            let pass = state.data.timers.running_pass();
            pass.list = Some(duration);
            pass.ran_a_list = true;
            pass.ran_a_timer = false;
            successors.drain_between(ran_a_list, state, Stage::NextTimer);
        }
        if let Some(state) = not_due {
            state.arm_and_end_pass(expiry, successors);
        }
    }

    /// Ends the pass with libuv's timer set for the next expiry. It is set for at least a
    /// millisecond, so an overdue timer can miss a pass.
    fn arm_and_end_pass(mut self, expiry: Moment, successors: &mut Successors) {
        let soonest_wake = self.data.timers.running_pass().last_read + 1;
        let (ahead, overdue) = self.split(soonest_wake, expiry);
        if let Some(mut state) = ahead {
            state.data.timers.arm(expiry, expiry);
            state.end_pass(successors);
        }
        if let Some(mut state) = overdue {
            state.data.timers.arm(expiry, soonest_wake);
            state.end_pass(successors);
        }
    }

    fn end_pass(mut self, successors: &mut Successors) {
        self.data.timers.pass = None;
        successors.drain(self, Stage::AfterTimers);
    }

    /// Starts the pass again with the same `now`, as Node does after a throw. The drain that was next is skipped.
    fn restart_pass(mut self, successors: &mut Successors) {
        self.data.threw = false;
        self.data.timers.earliest = None;
        let pass = self.data.timers.running_pass();
        pass.list = None;
        pass.ran_a_list = false;
        pass.repeat_from = None;
        successors.go(self, Stage::NextList);
    }

    /// Chooses the first timer of the running list if it is due, and else leaves that list.
    pub(super) fn next_timer(mut self, successors: &mut Successors) {
        if self.data.threw {
            return self.restart_pass(successors);
        }
        let timers = &mut self.data.timers;
        let Pass {
            now,
            list,
            ran_a_timer,
            ..
        } = *timers.running_pass();
        let front = list.and_then(|duration| timers.lists.get(duration)?.timers.front());
        let Some(&Timer {
            id,
            start,
            duration,
            ..
        }) = front
        else {
            if let Some(duration) = timers.running_pass().list.take() {
                timers.lists.delete_if_empty(duration);
            }
            return successors.go(self, Stage::NextList);
        };
        let deadline = start + duration;
        let (due, not_due) = self.split(deadline, now);
        if let Some(mut state) = not_due {
            state.data.timers.lists.put_back(duration, deadline);
            state.data.timers.running_pass().list = None;
            successors.go(state, Stage::NextList);
        }
        if let Some(mut state) = due {
            state.data.timers.running_pass().ran_a_timer = true;
            successors.drain_between(ran_a_timer, state, Stage::FireTimer { id, duration });
        }
    }

    /// Runs the chosen timer, unless the drain since it was chosen has cleared it.
    pub(super) fn fire_timer(mut self, id: Id, duration: i64, successors: &mut Successors) {
        if self.data.threw {
            return self.restart_pass(successors);
        }
        let timers = &mut self.data.timers;
        let Some(timer) = timers.lists.unlink(id, duration, &mut self.time) else {
            return successors.go(self, Stage::NextTimer);
        };
        let repeat_from = if timer.repeats {
            Some(timers.read_clock(&mut self.time))
        } else {
            None
        };
        timers.running_pass().repeat_from = repeat_from;
        successors.run(self, Step::Timer(id), Stage::NextTimer);
    }
}
