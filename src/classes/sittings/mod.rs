//! A sitting: one member's time in one published assignment.
//!
//! Every deadline is decided here, by pure functions of a sitting and a moment. `schedule` has the
//! events that move them.

pub mod schedule;
pub mod store;

use jiff::SignedDuration;
use serde::Serialize;

pub use schedule::{Extension, Schedule, TimeEvent};

use super::assignments::Terms;
use crate::{
    clock::{self, Time},
    error::Forbidden,
    ids::{AssignmentId, MemberId, UserId},
};

/// The time that an answer on its way has to arrive. Nothing is disclosed until it has passed.
pub const GRACE: SignedDuration = SignedDuration::from_secs(5);

#[derive(Clone, sqlx::FromRow)]
pub struct Sitting {
    pub assignment_id: AssignmentId,
    pub member_id: MemberId,
    /// `None` once the account has been deleted.
    pub user_id: Option<UserId>,
    /// Whether the member has been removed from the class.
    pub removed: bool,
    pub class_name: String,
    pub time_zone: String,
    #[sqlx(flatten)]
    pub terms: Terms,
    #[sqlx(flatten)]
    pub class_time: ClassTime,
    #[sqlx(flatten)]
    pub own_time: OwnTime,
}

/// What has happened to an assignment's time for its whole class.
#[derive(Clone, Copy, Default, PartialEq, sqlx::FromRow)]
pub struct ClassTime {
    pub published_at: Time,
    /// Set while it is paused.
    pub paused_at: Option<Time>,
    /// When withheld results come out, apart from the grace.
    pub results_at: Time,
}

/// What has happened to one member's time.
#[derive(Clone, Copy, Default, PartialEq, Serialize, sqlx::FromRow)]
pub struct OwnTime {
    /// When the learner started the clock, if there is a time limit.
    pub started_at: Option<Time>,
    pub handed_in_at: Option<Time>,
    /// Their own due time.
    pub extended_to: Option<Time>,
    /// What extensions, pauses and outages have added to the time limit.
    pub extra_seconds: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Upcoming,
    /// It has a time limit, and the learner has not started the clock.
    Waiting,
    Open,
    Paused,
    Closed,
}

impl ClassTime {
    /// Whether withheld results have come out, for those whose own sittings are over.
    pub fn has_released(&self, now: Time) -> bool {
        let is_held_by_pause = self.paused_at.is_some_and(|at| at < self.results_at);
        !is_held_by_pause && now >= self.results_at + GRACE
    }
}

impl Sitting {
    /// This member's due time.
    pub fn due_at(&self) -> Time {
        let due_at = self.terms.due_at;
        self.own_time
            .extended_to
            .map_or(due_at, |own| own.max(due_at))
    }

    /// This member's time limit.
    pub fn limit(&self) -> Option<SignedDuration> {
        let extra = SignedDuration::from_secs(self.own_time.extra_seconds);
        Some(clock::minutes(self.terms.minutes?.into()) + extra)
    }

    /// When the time limit runs out, once it has been started.
    fn limit_ends_at(&self) -> Option<Time> {
        Some(self.own_time.started_at? + self.limit()?)
    }

    /// When their time is up, as their clock shows it. Resuming after a pause moves it.
    pub fn ends_at(&self) -> Time {
        let due_at = self.due_at();
        self.limit_ends_at().map_or(due_at, |end| end.min(due_at))
    }

    /// When the work ends or ended: at the end of its time, or when it was handed in.
    pub fn finishes_at(&self) -> Time {
        let ends_at = self.ends_at();
        self.own_time
            .handed_in_at
            .map_or(ends_at, |at| at.min(ends_at))
    }

    /// Whether it had time left at this moment.
    fn was_running_at(&self, moment: Time) -> bool {
        self.own_time.handed_in_at.is_none() && moment < self.ends_at()
    }

    /// When a pause stopped this sitting's clock. One that was already over has none to stop.
    fn stopped_at(&self) -> Option<Time> {
        self.class_time
            .paused_at
            .filter(|at| self.was_running_at(*at))
    }

    pub fn time_left(&self, now: Time) -> SignedDuration {
        self.ends_at() - self.stopped_at().unwrap_or(now)
    }

    pub fn is_over(&self, now: Time) -> bool {
        let has_run_out = self.stopped_at().is_none() && now >= self.ends_at() + GRACE;
        self.own_time.handed_in_at.is_some() || has_run_out
    }

    /// Whether its verdicts and marks are still kept from the learner.
    pub fn is_withheld(&self, now: Time) -> bool {
        let is_out = self.class_time.has_released(now) && self.is_over(now);
        self.terms.withholds_feedback && !is_out
    }

    pub fn stage(&self, now: Time) -> Stage {
        if now < self.terms.opens_at {
            Stage::Upcoming
        } else if self.is_over(now) {
            Stage::Closed
        } else if self.stopped_at().is_some() {
            Stage::Paused
        } else if self.awaits_start() {
            Stage::Waiting
        } else {
            Stage::Open
        }
    }

    /// Whether the learner is in the middle of an exam: its time limit has been started, or it is
    /// paused.
    pub fn is_under_way(&self, now: Time) -> bool {
        let is_timed = self.limit_ends_at().is_some() && !self.is_over(now);
        is_timed || self.stage(now) == Stage::Paused
    }

    /// The questions are secret until the learner's time starts, and while it stands still.
    pub fn shows_questions(&self, now: Time) -> bool {
        matches!(self.stage(now), Stage::Open | Stage::Closed) && !self.awaits_start()
    }

    pub fn check_open(&self, now: Time) -> Result<(), Forbidden> {
        match self.stage(now) {
            Stage::Open => Ok(()),
            Stage::Paused => Err(Forbidden::AssignmentPaused),
            Stage::Closed => Err(Forbidden::AssignmentClosed),
            Stage::Upcoming | Stage::Waiting => Err(Forbidden::AssignmentNotStarted),
        }
    }

    /// The same for an answer that has arrived, which may have been on its way when a pause began.
    pub fn check_takes_answers(&self, now: Time) -> Result<(), Forbidden> {
        let has_just_stopped = self.stopped_at().is_some_and(|at| now < at + GRACE);
        match self.check_open(now) {
            Err(Forbidden::AssignmentPaused) if has_just_stopped && !self.awaits_start() => Ok(()),
            Err(Forbidden::AssignmentClosed) => Err(Forbidden::TooLate),
            other => other,
        }
    }

    fn awaits_start(&self) -> bool {
        self.terms.minutes.is_some() && self.own_time.started_at.is_none()
    }

    /// Starts the time limit, unless it runs already.
    pub fn start(&mut self, now: Time) -> Result<(), Forbidden> {
        if self.stage(now) == Stage::Waiting {
            self.own_time.started_at = Some(now);
        }
        self.check_open(now)
    }

    pub fn hand_in(&mut self, now: Time) -> Result<(), Forbidden> {
        if !self.is_over(now) {
            self.check_open(now)?;
            self.own_time.handed_in_at = Some(now);
        }
        Ok(())
    }

    /// Makes the learner's time end this much later, and moves their due time if it must.
    fn postpone(&mut self, by: SignedDuration) {
        let end = self.ends_at() + by;
        if let Some(limit_end) = self.limit_ends_at() {
            self.own_time.extra_seconds += (end - limit_end).as_secs().max(0);
        }
        if self.due_at() < end {
            self.own_time.extended_to = Some(end);
        }
    }
}
