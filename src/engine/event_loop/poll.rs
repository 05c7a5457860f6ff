//! The start of the poll phase: whether the loop waits, and for how long.

use smallvec::smallvec;

use super::{Spin, Stage, State, Successors, time::Moment};
use crate::engine::refusal::{Cause, Refusal};

impl State {
    pub(super) fn poll(mut self, spin: Spin, successors: &mut Successors) -> Result<(), Refusal> {
        // V8's own tasks arrive in poll at any time, and each ends in a drain. That shows only after a throw.
        if self.data.needs_drain {
            successors.drain(self.clone(), Stage::Poll);
        }
        self.data.handles.begin_poll();
        let is_first_poll = !self.data.polled;
        self.data.polled = true;

        let has_work = self.data.immediates.keep_alive() || self.data.handles.are_ready();
        let may_wait = if has_work {
            spin == Spin::Over && self.awaits_event()
        } else {
            self.is_alive()
        };
        // Start-up leaves a wake-up behind, which ends the first wait at once. Only an unreferenced immediate can tell.
        if is_first_poll && may_wait && self.data.immediates.are_waiting() {
            self.clone().wait_in_poll(false, spin, successors)?;
        }
        let spin = if has_work { spin } else { Spin::No };
        self.wait_in_poll(may_wait, spin, successors)
    }

    /// Waits for the pool or for a timer. `may_wait` is false when other work is ready, so that poll only looks.
    fn wait_in_poll(
        self,
        may_wait: bool,
        spin: Spin,
        successors: &mut Successors,
    ) -> Result<(), Refusal> {
        if self.data.pool.is_busy() && spin != Spin::Idle {
            self.poll_pool(may_wait, spin, successors);
        } else if !may_wait {
            successors.go(self, Stage::NextPort);
        } else if let Some(wake) = self.data.timers.wake {
            self.sleep_until(wake, successors);
        } else {
            let handle = if self.data.handles.has_open_server() {
                "server"
            } else {
                "port"
            };
            return Err(Refusal::new(Cause::NeverExits, handle, 0));
        }
        Ok(())
    }

    fn sleep_until(self, wake: Moment, successors: &mut Successors) {
        let (overdue, ahead) = self.split(wake, Moment::NOW);
        if let Some(state) = overdue {
            successors.go(state, Stage::NextPort);
        }
        if let Some(mut state) = ahead {
            state.time.sleep();
            if state.time.assume(wake, Moment::NOW) && state.time.assume(Moment::NOW, wake) {
                successors.go(state, Stage::NextPort);
            }
        }
    }

    fn poll_pool(mut self, may_wait: bool, spin: Spin, successors: &mut Successors) {
        self.time.stall();
        self.data.pool.begin_poll();
        if may_wait {
            self.wait_for_pool(spin, successors);
        } else {
            self.take_batch(false, successors);
        }
    }

    /// Waits for any time up to the first deadline of a job, or to the timers' wake-up.
    fn wait_for_pool(self, spin: Spin, successors: &mut Successors) {
        let pool = &self.data.pool;
        let must_find_event = !pool.may_wake_silently(spin);
        let limits: Vec<Moment> = pool.deadlines().chain(self.data.timers.wake).collect();
        let waits_for_files = pool.has_running_file_job();

        let mut time = self.time.clone();
        let waits = if waits_for_files {
            time.wait_for_files()
        } else {
            time.sleep();
            smallvec![time]
        };
        for mut time in waits {
            if limits.iter().all(|&limit| time.assume(Moment::NOW, limit)) {
                let data = self.data.clone();
                Self { data, time }.take_batch(must_find_event, successors);
            }
        }

        // A wait for files may have no length, so it covers not waiting, unless a limit has passed already.
        let may_have_passed = |&limit: &Moment| self.time.allows(limit + 1, Moment::NOW);
        if !waits_for_files || limits.iter().any(may_have_passed) {
            self.take_batch(must_find_event, successors);
        }
    }
}
