//! Limits on wrong passwords and codes. Right ones cost nothing, so a classroom behind one address is not locked out.

use std::{
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use quick_cache::sync::Cache;

use crate::{
    clock,
    error::{Error, Result},
    text,
};

const WINDOW_SECONDS: i64 = 15 * 60;
const PER_LOGIN_FROM_ONE_ADDRESS: u32 = 10;
/// Higher, so that a stranger at one address cannot lock the owner out at another.
const PER_LOGIN: u32 = 100;
/// Of passwords, and apart from those of codes.
const PER_ADDRESS: u32 = 2_000;
const REMEMBERED: usize = 50_000;

/// The window, then whose count it is.
type Counted = (i64, Option<String>, Option<IpAddr>);

pub struct Guesses(Cache<Counted, Arc<AtomicU32>>);

impl Default for Guesses {
    fn default() -> Self {
        Self(Cache::new(REMEMBERED))
    }
}

impl Guesses {
    /// Counts the guess before it is checked, so that many sent at once are limited too, and takes a right one back.
    pub async fn limit<T>(
        &self,
        address: IpAddr,
        login: Option<&str>,
        check: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let login = login.map(|login| {
            text::fold(login)
                .chars()
                .take(super::MAX_LOGIN)
                .chain([' '])
                .collect::<String>()
        });
        let mut limits = vec![(
            login.as_ref().map(|_| String::new()),
            Some(address),
            PER_ADDRESS,
        )];
        if login.is_some() {
            limits.extend([
                (login.clone(), Some(address), PER_LOGIN_FROM_ONE_ADDRESS),
                (login, None, PER_LOGIN),
            ]);
        }
        let (window, mut counted, mut allowed) = (clock::now() / WINDOW_SECONDS, Vec::new(), true);
        for (login, address, most) in limits {
            let Ok(count) = self.0.get_or_insert_with(&(window, login, address), || {
                Ok::<_, std::convert::Infallible>(Arc::default())
            });
            allowed = count.fetch_add(1, Ordering::Relaxed) < most;
            counted.push(count);
            if !allowed {
                break;
            }
        }
        let outcome = if allowed {
            check.await
        } else {
            Err(Error::TooOften("too-many-guesses"))
        };
        if !matches!(
            outcome,
            Err(Error::WrongCredentials
                | Error::Invalid(
                    "wrong-code" | "wrong-class-code" | "wrong-room-code" | "wrong-password"
                ))
        ) {
            for count in counted {
                count.fetch_sub(1, Ordering::Relaxed);
            }
        }
        outcome
    }
}
