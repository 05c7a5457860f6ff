//! The middle of the poll phase: which jobs have finished, and in what order they call back.

use super::{
    Stage, State, Successors,
    pool::{Batch, Job},
    time::Moment,
};
use crate::engine::script::effect::{Id, Step};

impl State {
    /// Ends poll's wait. Only the jobs that have finished by now call back in this phase.
    pub(super) fn take_batch(mut self, must_find_event: bool, successors: &mut Successors) {
        let taken = self.time.freeze(Moment::NOW);
        self.data.pool.batch = Some(Batch {
            taken,
            must_find_event,
        });
        successors.go(self, Stage::NextJob);
    }

    /// Any job that can have finished may call back next, or the batch may end here.
    pub(super) fn next_job(self, successors: &mut Successors) {
        let pool = &self.data.pool;
        let taken = pool.batch.as_ref().expect("poll has taken a batch").taken;
        for index in (0..pool.jobs.len()).rev() {
            if pool.can_finish_next(index)
                && let Some((state, id)) = self.clone().finish_job(index, taken)
            {
                successors.run(state, Step::Job(id), Stage::AfterJob);
            }
        }
        // Tried first, so that a program that spins until a job is done is soon seen to spin.
        self.end_batch(successors);
    }

    /// Takes a job out of the pool, if it can have finished before the batch was taken and before
    /// every other job had to.
    fn finish_job(mut self, index: usize, taken: Moment) -> Option<(Self, Id)> {
        let pool = &mut self.data.pool;
        let job = pool.jobs.remove(index);
        if let Some(earliest) = job.earliest {
            let on_last_trip = pool.jobs.iter().filter(|other| other.trips_left == 1);
            let deadlines = on_last_trip.filter_map(|other| other.latest);
            for limit in deadlines.chain([taken]) {
                if !self.time.assume(earliest, limit) {
                    return None;
                }
            }
        }
        if job.computes() {
            pool.hand_over(&job, &mut self.time);
        }
        pool.batch = Some(Batch {
            taken,
            must_find_event: false,
        });
        Some((self, job.id))
    }

    /// Ends the batch, if the jobs that are left can have been unfinished when it was taken.
    fn end_batch(mut self, successors: &mut Successors) {
        let Batch {
            taken,
            must_find_event,
        } = self.data.pool.batch.take().expect("poll has taken a batch");
        if must_find_event && !self.assume_woken_by_timer(taken) {
            return;
        }
        if !self.assume_last_trips_unfinished(taken) {
            return;
        }
        let deadlines = self.deadlines_of_inner_trips();
        let mut states = self.requeue_behind_computing_jobs();
        for deadline in deadlines {
            let mut next = Vec::new();
            for state in states {
                state.split_by_inner_trips(deadline, taken, &mut next);
            }
            states = next;
        }
        for state in states {
            successors.go(state, Stage::NextPort);
        }
    }

    fn assume_woken_by_timer(&mut self, taken: Moment) -> bool {
        let wake = self.data.timers.wake;
        wake.is_some_and(|wake| self.time.assume(wake, taken))
    }

    fn assume_last_trips_unfinished(&mut self, taken: Moment) -> bool {
        let on_last_trip = self.data.pool.jobs.iter().filter(|job| job.trips_left == 1);
        let mut deadlines = on_last_trip.filter_map(|job| job.latest);
        deadlines.all(|deadline| self.time.assume(taken, deadline))
    }

    /// The distinct deadlines of trips that are not their job's last.
    fn deadlines_of_inner_trips(&self) -> Vec<Moment> {
        let mut deadlines = Vec::new();
        for job in &self.data.pool.jobs {
            if let Some(deadline) = job.latest
                && job.trips_left > 1
                && !deadlines.contains(&deadline)
            {
                deadlines.push(deadline);
            }
        }
        deadlines
    }

    /// The inner trips that share a deadline are all still under way, or have all been followed by the next.
    fn split_by_inner_trips(mut self, deadline: Moment, taken: Moment, out: &mut Vec<Self>) {
        let mut moved_on = self.clone();
        for job in &mut moved_on.data.pool.jobs {
            if job.trips_left > 1 && job.latest == Some(deadline) {
                job.next_trip();
            }
        }
        if self.time.assume(taken, deadline) {
            out.push(self);
        }
        out.push(moved_on);
    }

    /// In a full pool, a file operation's next trip goes to the back of the queue, where it waits
    /// for a hash to finish. Returns a state for each choice of the operations that did so.
    fn requeue_behind_computing_jobs(self) -> Vec<Self> {
        let pool = &self.data.pool;
        if !pool.is_full() {
            return vec![self];
        }
        let is_between_trips =
            |job: &&Job| !job.queued && job.trips_left > 1 && job.polls_needed < job.trips;
        let between_trips: Vec<Job> = pool.jobs.iter().filter(is_between_trips).cloned().collect();
        let mut states = vec![self];
        for job in between_trips {
            let may_stay = job.polls_needed == 0;
            let stayed = if may_stay { states.clone() } else { Vec::new() };
            for state in &mut states {
                state.data.pool.requeue(job.id);
            }
            states.extend(stayed);
        }
        states
    }
}
