//! Limits on wrong passwords and codes.
//!
//! Right ones cost nothing, so a classroom behind one address is not locked out.

use std::{
    convert::Infallible,
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use jiff::SignedDuration;
use quick_cache::sync::Cache;

use super::{MAX_LOGIN, browsers::KnownBrowser};
use crate::{
    clock::{self, Time},
    error::{Error, Rejection, Result, TooOften},
    text,
};

const WINDOW: SignedDuration = clock::minutes(15);
const COUNTERS_KEPT: usize = 50_000;

/// What is being guessed.
#[derive(Clone, Copy)]
pub enum Guess<'a> {
    Password {
        login: &'a str,
    },
    /// An account's password, in a browser that it has signed in on before.
    PasswordIn(KnownBrowser),
    Code,
}

/// Whose wrong guesses a counter counts.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Counter {
    CodesFrom(IpAddr),
    PasswordsFrom(IpAddr),
    LoginFrom(String, IpAddr),
    Login(String),
    Browser(KnownBrowser),
}

impl Counter {
    fn limit(&self) -> u32 {
        match self {
            Self::CodesFrom(_) | Self::PasswordsFrom(_) => 2_000,
            Self::LoginFrom(..) | Self::Browser(_) => 10,
            // Higher, so that a stranger at one address cannot lock the owner out at another.
            Self::Login(_) => 100,
        }
    }
}

impl Guess<'_> {
    fn counters(self, address: IpAddr) -> Vec<Counter> {
        match self {
            Self::Code => vec![Counter::CodesFrom(address)],
            // No counter that somebody elsewhere could fill.
            Self::PasswordIn(browser) => vec![Counter::Browser(browser)],
            Self::Password { login } => {
                let login: String = text::fold(login).chars().take(MAX_LOGIN).collect();
                vec![
                    Counter::PasswordsFrom(address),
                    Counter::LoginFrom(login.clone(), address),
                    Counter::Login(login),
                ]
            }
        }
    }
}

/// The counts of wrong guesses, by the start of their window.
pub struct Guesses(Cache<(Time, Counter), Arc<AtomicU32>>);

impl Default for Guesses {
    fn default() -> Self {
        Self(Cache::new(COUNTERS_KEPT))
    }
}

impl Guesses {
    /// Runs `check` unless there have been too many wrong guesses.
    ///
    /// The guess is counted first, so that many sent at once are limited too. It is taken back
    /// unless `check` finds no such password or code.
    pub async fn limit<T>(
        &self,
        address: IpAddr,
        guess: Guess<'_>,
        check: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let mut counted = Vec::new();
        let is_allowed = guess.counters(address).into_iter().all(|counter| {
            let limit = counter.limit();
            let count = self.count(counter);
            counted.push(count.clone());
            count.fetch_add(1, Ordering::Relaxed) < limit
        });
        let outcome = if is_allowed {
            check.await
        } else {
            Err(TooOften::Guesses.into())
        };
        let is_wrong = matches!(outcome, Err(Error::Rejected(Rejection::Unknown(_))));
        if !is_wrong {
            for count in counted {
                count.fetch_sub(1, Ordering::Relaxed);
            }
        }
        outcome
    }

    fn count(&self, counter: Counter) -> Arc<AtomicU32> {
        let key = (clock::now().rounded_down(WINDOW), counter);
        let Ok(count) = self
            .0
            .get_or_insert_with(&key, || Ok::<_, Infallible>(Arc::default()));
        count
    }
}
