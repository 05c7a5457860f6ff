//! Makes a form that is sent twice act once.
//!
//! A session's forms are handled one at a time, and its last successful one is remembered. A
//! repeat of that gets the same reply, even where the first has replaced the session.

use std::{convert::Infallible, sync::Arc};

use jiff::SignedDuration;
use quick_cache::sync::Cache;
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::{
    accounts::sessions::Token,
    clock::{self, Time},
};

const REMEMBERED_FOR: SignedDuration = clock::minutes(10);
/// A longer address holds a half-built answer, whose form stored nothing and may as well run again.
const LONGEST_LOCATION: usize = 256;
const MOST_SESSIONS: usize = 50_000;

/// Where a successful form led, and the session that it started.
#[derive(Clone)]
pub struct Success {
    pub location: String,
    pub session: Option<NewSession>,
}

#[derive(Clone)]
pub struct NewSession {
    pub token: Token,
    /// The browser that it was started in. A repeat that comes without the cookie gets this one too.
    pub browser: Token,
}

struct LastForm {
    fingerprint: [u8; 32],
    success: Success,
    expires_at: Time,
}

type Slot = Arc<Mutex<Option<LastForm>>>;

/// Each session's last form, by the hash of its token.
pub struct Repeats(Cache<[u8; 32], Slot>);

/// A session's turn. Its other forms wait until this is dropped.
pub struct Turn(OwnedMutexGuard<Option<LastForm>>);

impl Default for Repeats {
    fn default() -> Self {
        Self(Cache::new(MOST_SESSIONS))
    }
}

impl Repeats {
    pub(super) async fn wait_for_turn(&self, session: &Token) -> Turn {
        let Ok(slot) = self
            .0
            .get_or_insert_with(&session.hash(), || Ok::<_, Infallible>(Slot::default()));
        Turn(slot.lock_owned().await)
    }

    pub(super) fn remember(&self, mut turn: Turn, fingerprint: [u8; 32], success: Success) {
        if success.session.is_none() && success.location.len() > LONGEST_LOCATION {
            *turn.0 = None;
            return;
        }
        // The repeat may come with the old cookie or with the new one.
        if let Some(session) = &success.session {
            self.0.insert(
                session.token.hash(),
                OwnedMutexGuard::mutex(&turn.0).clone(),
            );
        }
        *turn.0 = Some(LastForm {
            fingerprint,
            success,
            expires_at: clock::now() + REMEMBERED_FOR,
        });
    }

    pub fn forget_expired(&self) {
        let now = clock::now();
        self.0.retain(|_, slot| match slot.try_lock() {
            Ok(last) => last.as_ref().is_some_and(|last| now < last.expires_at),
            Err(_) => true,
        });
    }
}

impl Turn {
    /// What this very form led to, if it is the session's last.
    pub fn earlier_success(&self, fingerprint: [u8; 32]) -> Option<Success> {
        let last = self.0.as_ref()?;
        (last.fingerprint == fingerprint && clock::now() < last.expires_at)
            .then(|| last.success.clone())
    }
}
