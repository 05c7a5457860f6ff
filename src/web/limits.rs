//! Rates per address, for what anyone can ask for. One address may be a whole school.

use std::{net::IpAddr, num::NonZeroU32, time::Duration};

use governor::{DefaultKeyedRateLimiter, Quota};

use crate::{
    accounts::UserId,
    error::{Error, Result},
};

#[derive(Clone, Copy)]
pub enum Rate {
    Playground,
    /// New accounts and new guests.
    Newcomers,
    /// Practice problems and quizzes, guests' answers and votes.
    Practice,
}

/// Each rate's number per second, and its burst.
const QUOTAS: [(u32, u32); 3] = [(3, 90), (2, 2_000), (50, 5_000)];
/// An account's answers outside assignments, which have limits of their own.
const ANSWERS: (u32, u32) = (1, 20_000);

pub struct Limits {
    by_address: [DefaultKeyedRateLimiter<IpAddr>; 3],
    answers: DefaultKeyedRateLimiter<UserId>,
}

fn quota((rate, burst): (u32, u32)) -> Quota {
    let number = |count| NonZeroU32::new(count).expect("no quota is zero");
    Quota::per_second(number(rate)).allow_burst(number(burst))
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            by_address: QUOTAS.map(quota).map(DefaultKeyedRateLimiter::keyed),
            answers: DefaultKeyedRateLimiter::keyed(quota(ANSWERS)),
        }
    }
}

impl Limits {
    pub fn check(&self, rate: Rate, address: IpAddr) -> Result<()> {
        self.by_address[rate as usize]
            .check_key(&address)
            .map_err(|_| Error::TooOften("too-often"))
    }

    pub fn check_answer(&self, account: UserId) -> Result<()> {
        self.answers
            .check_key(&account)
            .map_err(|_| Error::TooOften("too-often"))
    }

    /// Never returns.
    pub async fn forget_idle_addresses(&self) {
        loop {
            tokio::time::sleep(Duration::from_secs(60)).await;
            self.by_address
                .iter()
                .for_each(DefaultKeyedRateLimiter::retain_recent);
            self.answers.retain_recent();
        }
    }
}
