//! Rates per address, for what anyone can ask for. One address may be a whole school.

use std::{net::IpAddr, num::NonZeroU32, time::Duration};

use governor::{DefaultKeyedRateLimiter, Quota};

use crate::error::{Error, Result};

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

pub struct Limits([DefaultKeyedRateLimiter<IpAddr>; 3]);

impl Default for Limits {
    fn default() -> Self {
        let number = |count| NonZeroU32::new(count).expect("no quota is zero");
        Self(QUOTAS.map(|(rate, burst)| {
            DefaultKeyedRateLimiter::keyed(Quota::per_second(number(rate)).allow_burst(number(burst)))
        }))
    }
}

impl Limits {
    pub fn check(&self, rate: Rate, address: IpAddr) -> Result<()> {
        self.0[rate as usize].check_key(&address).map_err(|_| Error::TooOften("too-often"))
    }

    /// Never returns.
    pub async fn forget_idle_addresses(&self) {
        loop {
            tokio::time::sleep(Duration::from_secs(60)).await;
            self.0.iter().for_each(DefaultKeyedRateLimiter::retain_recent);
        }
    }
}
