//! Makes a form that is sent twice act once.
//!
//! A browser's forms are handled one at a time, and its last successful one is remembered. A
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
const MOST_BROWSERS: usize = 50_000;

/// Where a successful form led, and the session that it started.
#[derive(Clone)]
pub struct Success {
    pub location: String,
    pub session: Option<Token>,
}

struct LastForm {
    fingerprint: [u8; 32],
    success: Success,
    expires_at: Time,
}

type Slot = Arc<Mutex<Option<LastForm>>>;

/// Each browser's last form, by the hash of its session token.
pub struct Repeats(Cache<[u8; 32], Slot>);

/// A browser's turn. Its other forms wait until this is dropped.
pub struct Turn(OwnedMutexGuard<Option<LastForm>>);

impl Default for Repeats {
    fn default() -> Self {
        Self(Cache::new(MOST_BROWSERS))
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
        // The repeat may come with the old cookie or with the new one.
        if let Some(session) = &success.session {
            self.0
                .insert(session.hash(), OwnedMutexGuard::mutex(&turn.0).clone());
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
    /// What this very form led to, if it is the browser's last.
    pub fn earlier_success(&self, fingerprint: [u8; 32]) -> Option<Success> {
        let last = self.0.as_ref()?;
        (last.fingerprint == fingerprint && clock::now() < last.expires_at)
            .then(|| last.success.clone())
    }
}
