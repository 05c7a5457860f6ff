//! Limits on how often things may be asked for. One address may be a whole school.

use std::{hash::Hash, net::IpAddr, num::NonZeroU32};

use governor::{DefaultKeyedRateLimiter, Quota};

use crate::{
    error::{Result, TooOften, require},
    ids::UserId,
};

/// One rate, counted apart for each address or account.
pub struct Rate<Key: Hash + Eq + Clone>(DefaultKeyedRateLimiter<Key>);

pub struct Limits {
    pub playground_runs: Rate<IpAddr>,
    /// New accounts and new guests.
    pub new_users: Rate<IpAddr>,
    /// Practice problems and quizzes, guests' answers and votes.
    pub practice: Rate<IpAddr>,
    /// An account's answers outside assignments, which have limits of their own.
    pub answers: Rate<UserId>,
}

impl<Key: Hash + Eq + Clone> Rate<Key> {
    fn new(per_second: u32, burst: u32) -> Self {
        let nonzero = |count| NonZeroU32::new(count).expect("no quota is zero");
        let quota = Quota::per_second(nonzero(per_second)).allow_burst(nonzero(burst));
        Self(DefaultKeyedRateLimiter::keyed(quota))
    }

    /// Counts one request, or rejects it.
    pub fn check(&self, key: Key) -> Result<()> {
        require(self.0.check_key(&key).is_ok(), TooOften::Requests)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            playground_runs: Rate::new(3, 90),
            new_users: Rate::new(2, 2_000),
            practice: Rate::new(50, 5_000),
            answers: Rate::new(1, 20_000),
        }
    }
}

impl Limits {
    /// Frees the memory of those who have not asked for a while.
    pub fn forget_idle(&self) {
        self.playground_runs.0.retain_recent();
        self.new_users.0.retain_recent();
        self.practice.0.retain_recent();
        self.answers.0.retain_recent();
    }
}
