//! The thread pool and the poll phase's wait.

use super::{
    Spin, Stage, State, Successors,
    time::{Moment, Moments, Role, Time},
};
use crate::engine::script::effect::{Id, Span, Step};

#[derive(Clone, Debug, Hash)]
struct Job {
    id: Id,
    /// Trips to the pool, in all. They are counted, not explored.
    trips: u8,
    /// Poll phases that must still begin before the callback can run.
    polls_needed: u8,
    /// Trips that may still lie ahead, this one included.
    trips_left: u8,
    /// Computing time; none for a file operation.
    work: Span,
    /// Every thread is taken by computing jobs that came before it.
    queued: bool,
    earliest: Option<Moment>,
    /// When this trip must be over. `None` is the limit on waiting for files, wherever that now stands.
    latest: Option<Moment>,
}

impl Job {
    fn computes(&self) -> bool {
        self.work.most > 0
    }

    fn next_trip(&mut self) {
        (self.trips_left, self.latest) = (self.trips_left - 1, None);
    }
}

#[derive(Clone, Debug, Hash)]
struct Batch {
    /// When poll took the finished jobs.
    taken: Moment,
    /// Poll was waiting and has found nothing yet, so only a timer's wake-up can end it.
    empty_wait: bool,
}

#[derive(Clone, Debug, Hash)]
pub struct Pool {
    pub threads: u16,
    /// In the order of the pool's queue.
    jobs: Vec<Job>,
    batch: Option<Batch>,
}

impl Default for Pool {
    fn default() -> Self {
        Self {
            threads: 4,
            jobs: Vec::new(),
            batch: None,
        }
    }
}

impl Moments for Pool {
    fn visit(&mut self, visit: &mut impl FnMut(&mut Moment, Role)) {
        for job in &mut self.jobs {
            job.earliest
                .iter_mut()
                .for_each(|moment| visit(moment, Role::Earliest));
            job.latest
                .iter_mut()
                .for_each(|moment| visit(moment, Role::Latest));
        }
        self.batch
            .iter_mut()
            .for_each(|batch| visit(&mut batch.taken, Role::Exact));
    }
}

impl Pool {
    pub fn is_busy(&self) -> bool {
        !self.jobs.is_empty()
    }

    /// Whether computing jobs among the first `count` take every thread.
    fn is_full(&self, count: usize) -> bool {
        self.jobs[..count]
            .iter()
            .filter(|job| job.computes())
            .count()
            >= usize::from(self.threads)
    }

    pub fn submit(&mut self, id: Id, trips: u8, work: Span, time: &mut Time) {
        let queued = self.is_full(self.jobs.len());
        let mut job = Job {
            id,
            trips,
            polls_needed: trips,
            trips_left: trips,
            work,
            queued,
            earliest: None,
            latest: None,
        };
        // A file operation's start matters only against a job that may have had to finish by then.
        if job.computes() || self.jobs.iter().any(|other| other.latest.is_some()) {
            job.earliest = Some(time.fix(Moment::NOW) + work.least);
            job.latest =
                (job.computes() && !queued).then(|| time.fix(Moment::FILE_LIMIT) + work.most);
        }
        self.jobs.push(job);
    }

    /// The main thread is about to be busy. The pool works on meanwhile, so its jobs get no more time.
    pub fn fix_deadlines(&mut self, time: &mut Time) {
        let mut limit = None;
        for job in self
            .jobs
            .iter_mut()
            .filter(|job| !job.queued && job.latest.is_none())
        {
            job.latest = Some(*limit.get_or_insert_with(|| time.fix(Moment::FILE_LIMIT)));
        }
    }

    /// On each of its trips a job can overtake only those that sit in the other threads.
    fn can_finish_next(&self, index: usize) -> bool {
        let job = &self.jobs[index];
        let ahead = self.jobs[..index]
            .iter()
            .filter(|other| other.trips <= job.trips)
            .count();
        !job.queued
            && job.polls_needed == 0
            && ahead <= usize::from(self.threads - 1) * usize::from(job.trips)
    }

    /// Gives the thread of a finished computing job to the jobs that wait for it. Such a job started
    /// once the thread was free and the job had been submitted, and no later than now.
    fn hand_over(&mut self, finished: &Job, time: &mut Time) {
        for index in 0..self.jobs.len() {
            if self.jobs[index].queued && !self.is_full(index) {
                let job = &mut self.jobs[index];
                job.queued = false;
                job.earliest = match (
                    job.earliest,
                    finished.earliest.map(|freed| freed + job.work.least),
                ) {
                    (Some(own), Some(freed)) => Some(time.some_time_after(own, freed)),
                    (own, freed) => own.or(freed),
                };
                job.latest = job
                    .computes()
                    .then(|| time.fix(Moment::FILE_LIMIT) + job.work.most);
            }
        }
    }
}

impl State {
    /// `may_wait` is false when other work is ready, so that poll only looks.
    pub(super) fn poll_pool(mut self, may_wait: bool, spin: Spin, successors: &mut Successors) {
        self.time.stall();
        let pool = &mut self.data.pool;
        pool.jobs
            .iter_mut()
            .for_each(|job| job.polls_needed = job.polls_needed.saturating_sub(1));
        // An inner trip wakes poll with no callback. A spin that has lasted long enough outlives them.
        let has_inner_trip = |job: &Job| {
            !job.queued && (job.polls_needed > 0 || (job.trips_left > 1 && spin != Spin::Over))
        };
        let empty_wait = may_wait && !pool.jobs.iter().any(has_inner_trip);
        let take_batch = |mut state: Self, successors: &mut Successors| {
            state.data.pool.batch = Some(Batch {
                taken: state.time.fix(Moment::NOW),
                empty_wait,
            });
            successors.go(state, Stage::NextJob);
        };
        if !may_wait {
            return take_batch(self, successors);
        }

        let limits: Vec<Moment> = pool
            .jobs
            .iter()
            .filter_map(|job| job.latest)
            .chain(self.data.timers.wake)
            .collect();
        let waits_for_files = pool.jobs.iter().any(|job| !job.queued && !job.computes());
        let mut waited = self.time.clone();
        let futures = if waits_for_files {
            waited.wait_for_files()
        } else {
            waited.sleep();
            [waited].into_iter().collect()
        };
        for mut time in futures {
            if limits.iter().all(|&limit| time.assume(Moment::NOW, limit)) {
                take_batch(
                    Self {
                        time,
                        data: self.data.clone(),
                    },
                    successors,
                );
            }
        }
        // A wait of no length is among those above, unless a limit has passed already.
        if !waits_for_files
            || limits
                .iter()
                .any(|&limit| self.time.allows(limit + 1, Moment::NOW))
        {
            take_batch(self, successors);
        }
    }

    pub(super) fn next_job(self, successors: &mut Successors) {
        let pool = &self.data.pool;
        let taken = pool.batch.as_ref().expect("poll has taken a batch").taken;
        let finishers: Vec<(Self, Id)> = (0..pool.jobs.len())
            .filter(|&index| pool.can_finish_next(index))
            .filter_map(|index| self.clone().finish_job(index, taken))
            .collect();
        for (state, id) in finishers.into_iter().rev() {
            successors.run(state, Step::Job(id), Stage::AfterJob);
        }
        // Tried first, so that a program that spins until a job is done is soon seen to spin.
        self.end_batch(successors);
    }

    fn finish_job(mut self, index: usize, taken: Moment) -> Option<(Self, Id)> {
        let pool = &mut self.data.pool;
        let job = pool.jobs.remove(index);
        let last_trips = pool
            .jobs
            .iter()
            .filter(|other| other.trips_left == 1)
            .filter_map(|other| other.latest);
        if !job.earliest.is_none_or(|earliest| {
            last_trips
                .chain([taken])
                .all(|limit| self.time.assume(earliest, limit))
        }) {
            return None;
        }
        if job.computes() {
            pool.hand_over(&job, &mut self.time);
        }
        pool.batch = Some(Batch {
            taken,
            empty_wait: false,
        });
        Some((self, job.id))
    }

    /// The jobs that are left had not finished when the batch was taken, or had finished only an inner trip.
    fn end_batch(mut self, successors: &mut Successors) {
        let pool = &mut self.data.pool;
        let Batch { taken, empty_wait } = pool.batch.take().expect("poll has taken a batch");
        if empty_wait
            && !self
                .data
                .timers
                .wake
                .is_some_and(|wake| self.time.assume(wake, taken))
        {
            return;
        }
        let mut deadlines = Vec::new();
        for job in &pool.jobs {
            match job.latest {
                Some(latest) if job.trips_left > 1 && !deadlines.contains(&latest) => {
                    deadlines.push(latest)
                }
                Some(latest) if job.trips_left == 1 && !self.time.assume(taken, latest) => return,
                _ => {}
            }
        }

        let mut states = self.requeue_behind_computing_jobs();
        for deadline in deadlines {
            states = states
                .into_iter()
                .flat_map(|state| state.keep_or_renew(deadline, taken))
                .flatten()
                .collect();
        }
        for state in states {
            successors.go(state, Stage::NextPort);
        }
    }

    /// The inner trips that share a deadline are all still under way, or have all been followed by the next.
    fn keep_or_renew(mut self, deadline: Moment, taken: Moment) -> [Option<Self>; 2] {
        let mut renewed = self.clone();
        let sharing = renewed
            .data
            .pool
            .jobs
            .iter_mut()
            .filter(|job| job.trips_left > 1 && job.latest == Some(deadline));
        sharing.for_each(Job::next_trip);
        [
            self.time.assume(taken, deadline).then_some(self),
            Some(renewed),
        ]
    }

    /// A file operation's next trip goes to the back of the queue, where it waits for a hash to finish.
    fn requeue_behind_computing_jobs(self) -> Vec<Self> {
        let pool = &self.data.pool;
        if !pool.is_full(pool.jobs.len()) {
            return vec![self];
        }
        let between_trips =
            |job: &&Job| !job.queued && job.trips_left > 1 && job.polls_needed < job.trips;
        let movers: Vec<(Id, bool)> = pool
            .jobs
            .iter()
            .filter(between_trips)
            .map(|job| (job.id, job.polls_needed > 0))
            .collect();
        let mut states = vec![self];
        for (id, must_move) in movers {
            let stayed = if must_move {
                Vec::new()
            } else {
                states.clone()
            };
            for jobs in states.iter_mut().map(|state| &mut state.data.pool.jobs) {
                let mut job = jobs.remove(
                    jobs.iter()
                        .position(|job| job.id == id)
                        .expect("it is pending"),
                );
                job.next_trip();
                jobs.push(Job {
                    queued: true,
                    earliest: None,
                    ..job
                });
            }
            states.extend(stayed);
        }
        states
    }
}
