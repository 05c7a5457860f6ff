//! libuv's thread pool: the pending jobs, and when each can finish.
//!
//! A *trip* is one round from the loop to a thread and back. A hash makes one. `readFile` before
//! Node 26.8 makes one for each system call, and only the last calls the program back.

use super::{
    Spin,
    time::{HoldsMoments, Moment, Time, Usage},
};
use crate::engine::script::effect::{Id, Span};

/// A file operation or a computation whose callback has not run yet.
#[derive(Clone, Debug, Hash)]
pub struct Job {
    pub id: Id,
    /// Its trips in all. They are counted, not explored.
    pub trips: u8,
    /// Poll phases that must still begin before the callback can run.
    pub polls_needed: u8,
    /// Trips that may still lie ahead, this one included.
    pub trips_left: u8,
    /// Computing time; none for a file operation.
    pub work: Span,
    /// Whether it waits for a thread, because computing jobs that came before it take them all.
    pub queued: bool,
    /// The soonest that it can finish, if that matters.
    pub earliest: Option<Moment>,
    /// When this trip must be over. `None` stands for the file limit, wherever that now is.
    pub latest: Option<Moment>,
}

impl Job {
    pub fn computes(&self) -> bool {
        self.work.most > 0
    }

    pub fn next_trip(&mut self) {
        self.trips_left -= 1;
        self.latest = None;
    }

    /// Gives it a thread now, which sets the deadline of a computing job.
    fn start(&mut self, time: &mut Time) {
        self.queued = false;
        self.latest = if self.computes() {
            Some(time.freeze(Moment::FILE_LIMIT) + self.work.most)
        } else {
            None
        };
    }
}

/// The finished jobs that one poll phase calls back. Which ones they are is decided one by one.
#[derive(Clone, Debug, Hash)]
pub struct Batch {
    /// When poll took the finished jobs.
    pub taken: Moment,
    /// Poll waited and has found nothing yet, so it needs a finished job or a due timer to go on.
    pub must_find_event: bool,
}

#[derive(Clone, Debug, Hash)]
pub struct Pool {
    pub threads: u16,
    /// The pending jobs, in the order of the pool's queue.
    pub jobs: Vec<Job>,
    /// Set while poll calls jobs back.
    pub batch: Option<Batch>,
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

impl HoldsMoments for Pool {
    fn visit(&mut self, visit: &mut impl FnMut(&mut Moment, Usage)) {
        for job in &mut self.jobs {
            if let Some(earliest) = &mut job.earliest {
                visit(earliest, Usage::Earliest);
            }
            if let Some(latest) = &mut job.latest {
                visit(latest, Usage::Latest);
            }
        }
        if let Some(batch) = &mut self.batch {
            visit(&mut batch.taken, Usage::Exact);
        }
    }
}

impl Pool {
    pub fn is_busy(&self) -> bool {
        !self.jobs.is_empty()
    }

    /// Whether computing jobs take every thread.
    pub fn is_full(&self) -> bool {
        self.is_full_before(self.jobs.len())
    }

    /// Whether the computing jobs ahead of `index` take every thread.
    fn is_full_before(&self, index: usize) -> bool {
        let computing = self.jobs[..index].iter().filter(|job| job.computes());
        computing.count() >= usize::from(self.threads)
    }

    pub fn has_running_file_job(&self) -> bool {
        self.jobs.iter().any(|job| !job.queued && !job.computes())
    }

    /// The times by which trips must be over.
    pub fn deadlines(&self) -> impl Iterator<Item = Moment> {
        self.jobs.iter().filter_map(|job| job.latest)
    }

    /// Whether a trip that is not a job's last may wake poll, with no callback. A spin that has
    /// lasted long enough outlives such trips.
    pub fn may_wake_silently(&self, spin: Spin) -> bool {
        let mut running = self.jobs.iter().filter(|job| !job.queued);
        running.any(|job| job.polls_needed > 0 || (job.trips_left > 1 && spin != Spin::Over))
    }

    pub fn submit(&mut self, id: Id, trips: u8, work: Span, time: &mut Time) {
        let mut job = Job {
            id,
            trips,
            polls_needed: trips,
            trips_left: trips,
            work,
            queued: true,
            earliest: None,
            latest: None,
        };
        // A file operation's start matters only against a job that may have had to finish by then.
        if job.computes() || self.deadlines().next().is_some() {
            job.earliest = Some(time.freeze(Moment::NOW) + work.least);
        }
        if !self.is_full() {
            job.start(time);
        }
        self.jobs.push(job);
    }

    pub fn begin_poll(&mut self) {
        for job in &mut self.jobs {
            job.polls_needed = job.polls_needed.saturating_sub(1);
        }
    }

    /// Gives each running job its deadline now, before the main thread gets busy. The pool works on
    /// meanwhile, so its jobs get no more time.
    pub fn freeze_deadlines(&mut self, time: &mut Time) {
        let mut limit = None;
        for job in &mut self.jobs {
            if !job.queued && job.latest.is_none() {
                let limit = limit.get_or_insert_with(|| time.freeze(Moment::FILE_LIMIT));
                job.latest = Some(*limit);
            }
        }
    }

    /// Whether a job can be the next to call back. On each of its trips it can overtake only the
    /// jobs that sit in the other threads.
    pub fn can_finish_next(&self, index: usize) -> bool {
        let job = &self.jobs[index];
        let ahead = self.jobs[..index]
            .iter()
            .filter(|other| other.trips <= job.trips)
            .count();
        let can_overtake = usize::from(self.threads - 1) * usize::from(job.trips);
        !job.queued && job.polls_needed == 0 && ahead <= can_overtake
    }

    /// Gives the thread of a finished computing job to the jobs that wait for it. Such a job started
    /// once the thread was free and the job had been submitted, and no later than now.
    pub fn hand_over(&mut self, finished: &Job, time: &mut Time) {
        for index in 0..self.jobs.len() {
            if !self.jobs[index].queued || self.is_full_before(index) {
                continue;
            }
            let job = &mut self.jobs[index];
            let by_thread = finished.earliest.map(|freed| freed + job.work.least);
            job.earliest = match (job.earliest, by_thread) {
                (Some(own), Some(by_thread)) => Some(time.some_time_after(own, by_thread)),
                _ => job.earliest.or(by_thread),
            };
            job.start(time);
        }
    }

    /// Sends a file operation on its next trip, which waits behind all other jobs.
    pub fn requeue(&mut self, id: Id) {
        let index = self.jobs.iter().position(|job| job.id == id);
        let mut job = self.jobs.remove(index.expect("the job is pending"));
        job.next_trip();
        job.queued = true;
        job.earliest = None;
        self.jobs.push(job);
    }
}
