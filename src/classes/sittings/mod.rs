//! A sitting: one member's time in one published assignment.
//!
//! Every deadline is decided here, by pure functions of a sitting and a moment.

pub mod store;

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::assignments::Terms;
use crate::{
    clock::{self, Time},
    error::Forbidden,
    ids::{AssignmentId, MemberId, UserId},
};

/// The time that an answer on its way has to arrive. Nothing is disclosed until it has passed.
const GRACE: SignedDuration = SignedDuration::from_secs(5);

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
    pub extension: Extension,
    /// When the learner started the clock, if there is a time limit.
    pub started_at: Option<Time>,
    pub handed_in_at: Option<Time>,
}

/// The time that one member has beyond the assignment's terms.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, sqlx::FromRow)]
pub struct Extension {
    /// Their own due time.
    #[sqlx(rename = "extended_to")]
    pub until: Option<Time>,
    pub extra_minutes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Upcoming,
    /// It has a time limit, and the learner has not started the clock.
    Waiting,
    Open,
    Closed,
}

impl Sitting {
    /// This member's due time.
    pub fn due_at(&self) -> Time {
        let due_at = self.terms.due_at;
        self.extension
            .until
            .map_or(due_at, |until| until.max(due_at))
    }

    /// This member's time limit.
    pub fn minutes(&self) -> Option<u32> {
        Some(self.terms.minutes? + self.extension.extra_minutes)
    }

    /// When their time is up, as their clock shows it.
    pub fn ends_at(&self) -> Time {
        match self.started_at.zip(self.minutes()) {
            Some((start, minutes)) => self.due_at().min(start + clock::minutes(minutes.into())),
            None => self.due_at(),
        }
    }

    /// When answers stop being taken.
    fn closes_at(&self) -> Time {
        let after_grace = self.ends_at() + GRACE;
        self.handed_in_at
            .map_or(after_grace, |handed_in| handed_in.min(after_grace))
    }

    pub fn is_over(&self, now: Time) -> bool {
        now >= self.closes_at()
    }

    /// Whether its verdicts and marks are still kept from the learner.
    pub fn is_withheld(&self, now: Time) -> bool {
        self.terms.withholds_feedback && now < self.due_at() + GRACE
    }

    pub fn stage(&self, now: Time) -> Stage {
        if now < self.terms.opens_at {
            Stage::Upcoming
        } else if self.is_over(now) {
            Stage::Closed
        } else if self.awaits_start() {
            Stage::Waiting
        } else {
            Stage::Open
        }
    }

    /// Whether a time limit is running for this learner.
    pub fn is_being_timed(&self, now: Time) -> bool {
        self.terms.minutes.is_some() && self.started_at.is_some() && !self.is_over(now)
    }

    /// The questions are secret until the learner's time starts.
    pub fn shows_questions(&self, now: Time) -> bool {
        now >= self.terms.opens_at && !self.awaits_start()
    }

    pub fn check_open(&self, now: Time) -> Result<(), Forbidden> {
        match self.stage(now) {
            Stage::Open => Ok(()),
            Stage::Closed => Err(Forbidden::AssignmentClosed),
            Stage::Upcoming | Stage::Waiting => Err(Forbidden::AssignmentNotStarted),
        }
    }

    fn awaits_start(&self) -> bool {
        self.terms.minutes.is_some() && self.started_at.is_none()
    }
}
