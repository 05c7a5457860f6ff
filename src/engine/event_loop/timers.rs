//! Node's timer lists and the timers pass, after `lib/internal/timers.js`.

use std::collections::VecDeque;

use super::{
    Moves, Point, State,
    time::{Moment, Moments, Role, Time},
};
use crate::engine::script::effect::{Id, Step};

#[derive(Clone, Debug, Hash)]
struct Timer {
    id: Id,
    /// `None` inside a run of timers made back to back: it then lies between its neighbours',
    /// and gets a variable only when it is needed. This keeps a thousand equal timers cheap.
    start: Option<Moment>,
    repeats: bool,
    referenced: bool,
}

/// All timers of one duration, oldest first.
#[derive(Clone, Debug, Hash)]
struct List {
    duration: i64,
    expiry: Moment,
    timers: VecDeque<Timer>,
}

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
    /// In the order that breaks a tie between equal expiries.
    lists: Vec<List>,
    /// When libuv's one timer is due. Clearing a timer leaves it armed.
    pub wake: Option<Moment>,
    /// The expiry that `wake` was set for.
    earliest: Option<Moment>,
    pass: Option<Pass>,
}

impl Moments for Timers {
    fn visit(&mut self, visit: &mut impl FnMut(&mut Moment, Role)) {
        let mut exact = |moment: &mut Moment| visit(moment, Role::Exact);
        for list in &mut self.lists {
            list.timers.iter_mut().flat_map(|timer| &mut timer.start).for_each(&mut exact);
            exact(&mut list.expiry);
        }
        self.wake.iter_mut().chain(&mut self.earliest).for_each(&mut exact);
        if let Some(pass) = &mut self.pass {
            [&mut pass.now, &mut pass.last_read].into_iter().chain(&mut pass.repeat_from).for_each(exact);
        }
    }
}

impl List {
    fn pin_start(&mut self, index: usize, time: &mut Time) {
        if self.timers.get(index).is_none_or(|timer| timer.start.is_some()) {
            return;
        }
        let before = self.timers.range(..index).rev().find_map(|timer| timer.start);
        let after = self.timers.range(index..).find_map(|timer| timer.start);
        let (before, after) = before.zip(after).expect("both ends of a run have a start");
        let start = time.some_time_until(after);
        let possible = time.assume(before, start);
        debug_assert!(possible);
        self.timers[index].start = Some(start);
    }
}

impl Timers {
    pub fn keep_alive(&self) -> bool {
        self.lists.iter().flat_map(|list| &list.timers).any(|timer| timer.referenced)
    }

    fn list(&self, duration: i64) -> Option<usize> {
        self.lists.iter().position(|list| list.duration == duration)
    }

    fn pass(&mut self) -> &mut Pass {
        self.pass.as_mut().expect("a timers pass is under way")
    }

    pub fn set_referenced(&mut self, id: Id, referenced: bool) {
        if let Some(timer) = self.lists.iter_mut().flat_map(|list| &mut list.timers).find(|timer| timer.id == id) {
            timer.referenced = referenced;
        }
    }

    fn unlink(&mut self, id: Id, duration: i64, time: &mut Time) -> Option<Timer> {
        let list = self.lists.iter_mut().find(|list| list.duration == duration)?;
        let index = list.timers.iter().position(|timer| timer.id == id)?;
        list.pin_start(index + 1, time);
        list.pin_start(index.saturating_sub(1), time);
        list.timers.remove(index)
    }

    /// An emptied list is deleted only if the cleared timer was referenced.
    pub fn clear(&mut self, id: Id, duration: i64, referenced: bool, time: &mut Time) {
        self.unlink(id, duration, time);
        if referenced && let Some(index) = self.list(duration).filter(|&index| self.lists[index].timers.is_empty()) {
            self.lists.remove(index);
            if let Some(pass) = &mut self.pass {
                pass.list.take_if(|running| *running == duration);
            }
        }
    }

    /// The last three timers of this list were made with nothing between them.
    pub fn fold_run(&mut self, duration: i64) {
        if let Some(list) = self.lists.iter_mut().find(|list| list.duration == duration && list.timers.len() >= 3) {
            let middle = list.timers.len() - 2;
            list.timers[middle].start = None;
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
    pub(super) fn set_timer(mut self, id: Id, duration: i64, repeats: bool, referenced: bool, out: &mut Vec<Self>) {
        let now = self.data.timers.read_clock(&mut self.time);
        self.add_timer(Timer { id, start: Some(now), repeats, referenced }, duration, now, out);
    }

    pub(super) fn repeat_timer(mut self, id: Id, duration: i64, referenced: bool, out: &mut Vec<Self>) {
        let Some(Pass { repeat_from: start @ Some(_), last_read, .. }) = self.data.timers.pass.clone() else {
            // Only a misconception fires an interval outside a pass.
            return self.set_timer(id, duration, true, referenced, out);
        };
        self.data.timers.pass().repeat_from = None;
        self.add_timer(Timer { id, start, repeats: true, referenced }, duration, last_read, out);
    }

    fn add_timer(mut self, timer: Timer, duration: i64, last_read: Moment, out: &mut Vec<Self>) {
        let timers = &mut self.data.timers;
        timers.unlink(timer.id, duration, &mut self.time);
        if let Some(index) = timers.list(duration) {
            timers.lists[index].timers.push_back(timer);
            return out.push(self);
        }
        let expiry = timer.start.expect("a new timer has a start") + duration;
        timers.lists.push(List { duration, expiry, timers: VecDeque::from([timer]) });
        let (not_sooner, sooner) = match timers.earliest {
            Some(earliest) => self.split(earliest, expiry),
            None => (None, Some(self)),
        };
        out.extend(not_sooner);
        out.extend(sooner.map(|mut state| {
            (state.data.timers.earliest, state.data.timers.wake) = (Some(expiry), Some(last_read + duration));
            state
        }));
    }

    pub(super) fn begin_timers(mut self, moves: &mut Moves) {
        let Some(wake) = self.data.timers.wake else { return moves.go(self, Point::AfterTimers) };
        self.time.stall();
        let (due, not_due) = self.split(wake, Moment::NOW);
        if let Some(mut state) = due {
            let now = state.time.fix(Moment::NOW);
            let pass =
                Pass { now, last_read: now, list: None, ran_a_list: false, ran_a_timer: false, repeat_from: None };
            state.data.timers = Timers { wake: None, earliest: None, pass: Some(pass), ..state.data.timers };
            state.data.threw = false;
            moves.go(state, Point::NextList);
        }
        if let Some(state) = not_due {
            moves.go(state, Point::AfterTimers);
        }
    }

    /// After a throw Node starts the pass again with the same `now`, and skips the drain that was next.
    fn restart_pass(mut self, moves: &mut Moves) {
        self.data.threw = false;
        self.data.timers.earliest = None;
        let pass = self.data.timers.pass();
        (pass.list, pass.ran_a_list, pass.repeat_from) = (None, false, None);
        moves.go(self, Point::NextList);
    }

    /// One state for each list that can have the first expiry.
    fn by_first_list(self) -> impl Iterator<Item = (Self, usize)> {
        let expiries: Vec<Moment> = self.data.timers.lists.iter().map(|list| list.expiry).collect();
        let needs = move |first: usize| {
            let own = expiries[first];
            let others = expiries.clone().into_iter().enumerate();
            others.map(move |(index, other)| (own + i64::from(index < first), other))
        };
        let mut candidates: Vec<usize> = (0..self.data.timers.lists.len())
            .filter(|&first| needs(first).all(|(own, other)| self.time.allows(own, other)))
            .collect();
        let mut original = Some(self);
        std::iter::from_fn(move || {
            let first = candidates.pop()?;
            let mut state = if candidates.is_empty() { original.take() } else { original.clone() }?;
            Some(needs(first).all(|(own, other)| state.time.assume(own, other)).then_some((state, first)))
        })
        .flatten()
    }

    pub(super) fn next_list(mut self, moves: &mut Moves) {
        let Pass { now, last_read, ran_a_list, .. } = *self.data.timers.pass();
        if self.data.timers.lists.is_empty() {
            return self.end_pass(moves);
        }
        for (state, first) in self.by_first_list() {
            let List { duration, expiry, .. } = state.data.timers.lists[first];
            let (due, not_due) = state.split(expiry, now);
            if let Some(mut state) = due {
                let pass = state.data.timers.pass();
                (pass.list, pass.ran_a_list, pass.ran_a_timer) = (Some(duration), true, false);
                moves.drain_between(ran_a_list, state, Point::NextTimer);
            }
            let Some(state) = not_due else { continue };
            // libuv's timer is armed for at least a millisecond, so an overdue timer can miss a pass.
            let (ahead, overdue) = state.split(last_read + 1, expiry);
            for (mut state, wake) in
                [(ahead, expiry), (overdue, last_read + 1)].into_iter().flat_map(|(state, wake)| Some((state?, wake)))
            {
                (state.data.timers.earliest, state.data.timers.wake) = (Some(expiry), Some(wake));
                state.end_pass(moves);
            }
        }
    }

    fn end_pass(mut self, moves: &mut Moves) {
        self.data.timers.pass = None;
        moves.drain(self, Point::AfterTimers);
    }

    pub(super) fn next_timer(mut self, moves: &mut Moves) {
        if self.data.threw {
            return self.restart_pass(moves);
        }
        let timers = &mut self.data.timers;
        let Pass { now, list, ran_a_timer, .. } = *timers.pass();
        let Some(index) = list.and_then(|duration| timers.list(duration)) else {
            return moves.go(self, Point::NextList);
        };
        let duration = timers.lists[index].duration;
        let Some(&Timer { id, start, .. }) = timers.lists[index].timers.front() else {
            timers.lists.remove(index);
            timers.pass().list = None;
            return moves.go(self, Point::NextList);
        };
        let deadline = start.expect("a list's first timer has a start") + duration;
        let (due, not_due) = self.split(deadline, now);
        if let Some(mut state) = not_due {
            let timers = &mut state.data.timers;
            let list = timers.lists.remove(index);
            timers.lists.push(List { expiry: deadline, ..list });
            timers.pass().list = None;
            moves.go(state, Point::NextList);
        }
        if let Some(mut state) = due {
            state.data.timers.pass().ran_a_timer = true;
            moves.drain_between(ran_a_timer, state, Point::FireTimer { id, duration });
        }
    }

    /// The timer was chosen before the last drain, which may have cleared it.
    pub(super) fn fire_timer(mut self, id: Id, duration: i64, moves: &mut Moves) {
        if self.data.threw {
            return self.restart_pass(moves);
        }
        let timers = &mut self.data.timers;
        let Some(timer) = timers.unlink(id, duration, &mut self.time) else { return moves.go(self, Point::NextTimer) };
        timers.pass().repeat_from = timer.repeats.then(|| timers.read_clock(&mut self.time));
        moves.run(self, Step::Timer(id), Point::NextTimer);
    }
}
