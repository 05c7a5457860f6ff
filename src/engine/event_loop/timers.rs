//! Setting timers, libuv's one wake-up for them all, and the timers pass.

use super::{
    Stage, State, Successors,
    time::{Moment, Moments, Role, Time},
    timer_lists::{List, Timer, TimerLists},
};
use crate::engine::script::effect::{Id, Step};

#[derive(Clone, Debug, Hash)]
struct Pass {
    /// Read once: a timer that falls due during the pass waits for the next one.
    now: Moment,
    /// The latest read of the clock, which libuv counts its next wake-up from.
    last_read: Moment,
    /// The duration of the list being run, until that list is deleted.
    list: Option<i64>,
    ran_a_list: bool,
    ran_a_timer: bool,
    /// When the callback of the running interval started.
    repeat_from: Option<Moment>,
}

#[derive(Clone, Debug, Default, Hash)]
pub struct Timers {
    pub lists: TimerLists,
    /// When libuv's one timer is due. Clearing a timer leaves it armed.
    pub wake: Option<Moment>,
    /// The expiry that `wake` was set for.
    earliest: Option<Moment>,
    pass: Option<Pass>,
    /// The id and the duration of a timer that was just made, until anything else happens.
    pub just_made: Option<(Id, i64)>,
}

impl Moments for Timers {
    fn visit(&mut self, visit: &mut impl FnMut(&mut Moment, Role)) {
        self.lists.visit(visit);
        let mut exact = |moment: &mut Moment| visit(moment, Role::Exact);
        self.wake
            .iter_mut()
            .chain(&mut self.earliest)
            .for_each(&mut exact);
        if let Some(pass) = &mut self.pass {
            [&mut pass.now, &mut pass.last_read]
                .into_iter()
                .chain(&mut pass.repeat_from)
                .for_each(exact);
        }
    }
}

impl Timers {
    fn pass(&mut self) -> &mut Pass {
        self.pass.as_mut().expect("a timers pass is under way")
    }

    /// An emptied list is deleted only if the cleared timer was referenced.
    pub fn clear(&mut self, id: Id, duration: i64, referenced: bool, time: &mut Time) {
        self.lists.unlink(id, duration, time);
        if referenced
            && self.lists.delete_if_empty(duration)
            && let Some(pass) = &mut self.pass
        {
            pass.list.take_if(|running| *running == duration);
        }
    }

    fn read_clock(&mut self, time: &mut Time) -> Moment {
        let now = time.read_clock();
        if let Some(pass) = &mut self.pass {
            pass.last_read = now;
        }
        now
    }
}

impl State {
    /// `timer.start` is filled in here. `is_new` is false for `refresh()`.
    pub(super) fn set_timer(mut self, timer: Timer, is_new: bool, out: &mut Vec<Self>) {
        let timers = &mut self.data.timers;
        let timer = Timer {
            start: timers.read_clock(&mut self.time),
            ..timer
        };
        let previous = std::mem::replace(
            &mut timers.just_made,
            is_new.then_some((timer.id, timer.duration)),
        );
        if is_new
            && previous.is_some_and(|previous| timers.lists.defer(timer, previous, &mut self.time))
        {
            return out.push(self);
        }
        self.add_timer(timer, timer.start, out);
    }

    pub(super) fn repeat_timer(mut self, timer: Timer, out: &mut Vec<Self>) {
        match self
            .data
            .timers
            .pass
            .as_mut()
            .and_then(|pass| Some((pass.repeat_from.take()?, pass.last_read)))
        {
            Some((start, last_read)) => self.add_timer(Timer { start, ..timer }, last_read, out),
            None => self.set_timer(timer, false, out),
        }
    }

    fn add_timer(mut self, timer: Timer, last_read: Moment, out: &mut Vec<Self>) {
        let (timers, duration) = (&mut self.data.timers, timer.duration);
        let Some(expiry) = timers.lists.add(timer, &mut self.time) else {
            return out.push(self);
        };
        let (not_sooner, sooner) = match timers.earliest {
            Some(earliest) => self.split(earliest, expiry),
            None => (None, Some(self)),
        };
        out.extend(not_sooner);
        out.extend(sooner.map(|mut state| {
            (state.data.timers.earliest, state.data.timers.wake) =
                (Some(expiry), Some(last_read + duration));
            state
        }));
    }

    pub(super) fn begin_timers(mut self, successors: &mut Successors) {
        let Some(wake) = self.data.timers.wake else {
            return successors.go(self, Stage::AfterTimers);
        };
        self.time.stall();
        let (due, not_due) = self.split(wake, Moment::NOW);
        if let Some(mut state) = due {
            let now = state.time.fix(Moment::NOW);
            let pass = Pass {
                now,
                last_read: now,
                list: None,
                ran_a_list: false,
                ran_a_timer: false,
                repeat_from: None,
            };
            state.data.timers = Timers {
                wake: None,
                earliest: None,
                pass: Some(pass),
                ..state.data.timers
            };
            state.data.threw = false;
            successors.go(state, Stage::NextList);
        }
        if let Some(state) = not_due {
            successors.go(state, Stage::AfterTimers);
        }
    }

    /// After a throw Node starts the pass again with the same `now`, and skips the drain that was next.
    fn restart_pass(mut self, successors: &mut Successors) {
        self.data.threw = false;
        self.data.timers.earliest = None;
        let pass = self.data.timers.pass();
        (pass.list, pass.ran_a_list, pass.repeat_from) = (None, false, None);
        successors.go(self, Stage::NextList);
    }

    /// One state for each list that can have the first expiry.
    fn by_first_list(self) -> impl Iterator<Item = (Self, usize)> {
        let expiries: Vec<Moment> = self
            .data
            .timers
            .lists
            .all()
            .iter()
            .map(|list| list.expiry)
            .collect();
        let needs = move |first: usize| {
            let own = expiries[first];
            let others = expiries.clone().into_iter().enumerate();
            others.map(move |(index, other)| (own + i64::from(index < first), other))
        };
        let mut candidates: Vec<usize> = (0..self.data.timers.lists.all().len())
            .filter(|&first| needs(first).all(|(own, other)| self.time.allows(own, other)))
            .collect();
        let mut original = Some(self);
        std::iter::from_fn(move || {
            let first = candidates.pop()?;
            let mut state = if candidates.is_empty() {
                original.take()
            } else {
                original.clone()
            }?;
            Some(
                needs(first)
                    .all(|(own, other)| state.time.assume(own, other))
                    .then_some((state, first)),
            )
        })
        .flatten()
    }

    pub(super) fn next_list(mut self, successors: &mut Successors) {
        let Pass {
            now,
            last_read,
            ran_a_list,
            ..
        } = *self.data.timers.pass();
        if self.data.timers.lists.all().is_empty() {
            return self.end_pass(successors);
        }
        for (state, first) in self.by_first_list() {
            let List {
                duration, expiry, ..
            } = state.data.timers.lists.all()[first];
            let (due, not_due) = state.split(expiry, now);
            if let Some(mut state) = due {
                let pass = state.data.timers.pass();
                (pass.list, pass.ran_a_list, pass.ran_a_timer) = (Some(duration), true, false);
                successors.drain_between(ran_a_list, state, Stage::NextTimer);
            }
            let Some(state) = not_due else { continue };
            // libuv's timer is armed for at least a millisecond, so an overdue timer can miss a pass.
            let (ahead, overdue) = state.split(last_read + 1, expiry);
            for (mut state, wake) in [(ahead, expiry), (overdue, last_read + 1)]
                .into_iter()
                .flat_map(|(state, wake)| Some((state?, wake)))
            {
                (state.data.timers.earliest, state.data.timers.wake) = (Some(expiry), Some(wake));
                state.end_pass(successors);
            }
        }
    }

    fn end_pass(mut self, successors: &mut Successors) {
        self.data.timers.pass = None;
        successors.drain(self, Stage::AfterTimers);
    }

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
        } = *timers.pass();
        let front = list.and_then(|duration| timers.lists.get(duration)?.timers.front());
        let Some(&Timer {
            id,
            start,
            duration,
            ..
        }) = front
        else {
            if let Some(duration) = timers.pass().list.take() {
                timers.lists.delete_if_empty(duration);
            }
            return successors.go(self, Stage::NextList);
        };
        let (due, not_due) = self.split(start + duration, now);
        if let Some(mut state) = not_due {
            state.data.timers.lists.put_back(duration, start + duration);
            state.data.timers.pass().list = None;
            successors.go(state, Stage::NextList);
        }
        if let Some(mut state) = due {
            state.data.timers.pass().ran_a_timer = true;
            successors.drain_between(ran_a_timer, state, Stage::FireTimer { id, duration });
        }
    }

    /// The timer was chosen before the last drain, which may have cleared it.
    pub(super) fn fire_timer(mut self, id: Id, duration: i64, successors: &mut Successors) {
        if self.data.threw {
            return self.restart_pass(successors);
        }
        let timers = &mut self.data.timers;
        let Some(timer) = timers.lists.unlink(id, duration, &mut self.time) else {
            return successors.go(self, Stage::NextTimer);
        };
        timers.pass().repeat_from = timer.repeats.then(|| timers.read_clock(&mut self.time));
        successors.run(self, Step::Timer(id), Stage::NextTimer);
    }
}
