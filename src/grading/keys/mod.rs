//! Answer keys. A revision has one, which is stored before anybody is marked by it.

mod checking;
mod key;
mod store;

use std::sync::Arc;

use quick_cache::sync::Cache;
use tokio::sync::Notify;

pub use key::Key;
pub use store::{Standing, insert_validated};

use super::kinds;
use crate::{
    course::{Exercise, Revision},
    database::Database,
    engine::teaching::{Extras, FIRST_MISCONCEPTIONS},
    error::{Error, Invalid, Result},
    ids::RevisionId,
    sandbox::{Failure, Sandbox, Workload},
};

const KEYS_IN_MEMORY: usize = 2_000;

/// Finds keys in memory, else in the database, else derives and stores them.
pub struct Keys {
    database: Database,
    sandbox: Arc<Sandbox>,
    in_memory: Cache<Identity, Arc<Key>>,
    unchecked_stored: Notify,
}

/// A revision's id and its fingerprint, since the id of a deleted problem may be given out again.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Identity(RevisionId, String);

impl Identity {
    fn of(revision: &Revision) -> Self {
        Self(revision.id, revision.fingerprint.clone())
    }
}

/// Why there is no stored key.
enum Missing {
    NotDerived(Error),
    NotWritten(Key, sqlx::Error),
}

impl<E: Into<Error>> From<E> for Missing {
    fn from(error: E) -> Self {
        Self::NotDerived(error.into())
    }
}

/// What an exercise's key must hold besides the orders.
pub(super) fn extras_for(exercise: &Exercise) -> Extras {
    let asks_for_output = exercise.kind.name().asks_for_output();
    Extras {
        refuting: asks_for_output.then(|| exercise.concept()),
        ..kinds::of(exercise).extras(&exercise.sample.wording)
    }
}

impl Keys {
    pub fn new(database: Database, sandbox: Arc<Sandbox>) -> Self {
        Self {
            database,
            sandbox,
            in_memory: Cache::new(KEYS_IN_MEMORY),
            unchecked_stored: Notify::new(),
        }
    }

    /// Returns once a key was derived and stored that may come from a slow moment.
    pub async fn unchecked_stored(&self) {
        self.unchecked_stored.notified().await;
    }

    /// Returns false if the revision already has a key.
    async fn insert(&self, revision: RevisionId, key: &Key) -> sqlx::Result<bool> {
        let is_first = store::insert(&self.database, revision, key).await?;
        if is_first && Standing::of_new(key) == Standing::Unchecked {
            self.unchecked_stored.notify_one();
        }
        Ok(is_first)
    }

    /// A revision's key. A page can still be read when the disk is full.
    pub async fn get(&self, revision: &Revision) -> Result<Arc<Key>> {
        match self.stored(revision).await {
            Ok(key) => Ok(key),
            Err(Missing::NotDerived(error)) => Err(error),
            Err(Missing::NotWritten(key, error)) => {
                tracing::warn!(%error, "an answer key was not stored");
                Ok(Arc::new(key))
            }
        }
    }

    /// Returns once the revision's key is on disk.
    pub async fn secure(&self, revision: &Revision) -> Result<()> {
        match self.stored(revision).await {
            Ok(_) => Ok(()),
            Err(Missing::NotDerived(error)) => Err(error),
            Err(Missing::NotWritten(_, error)) => Err(error.into()),
        }
    }

    async fn stored(&self, revision: &Revision) -> Result<Arc<Key>, Missing> {
        let found = self.load_or_derive(revision);
        self.in_memory
            .get_or_insert_async(&Identity::of(revision), found)
            .await
    }

    async fn load_or_derive(&self, revision: &Revision) -> Result<Arc<Key>, Missing> {
        let found = store::find(&self.database, revision).await?;
        if let Some(stored) = found.stored {
            return Ok(Arc::new(stored.key));
        }
        let key = self
            .derive(revision, Workload::Course, found.has_first_options)
            .await?;
        // A published exercise has a full list of orders, unless the machine is overloaded.
        if key.is_partial() {
            return Err(Failure::Busy.into());
        }
        match self.insert(revision.id, &key).await {
            Ok(true) => Ok(Arc::new(key)),
            // The check in the background was quicker.
            Ok(false) => {
                let stored = store::find(&self.database, revision).await?.stored;
                Ok(Arc::new(stored.map_or(key, |stored| stored.key)))
            }
            Err(error) => Err(Missing::NotWritten(key, error)),
        }
    }

    async fn derive(
        &self,
        revision: &Revision,
        workload: Workload,
        has_first_options: bool,
    ) -> Result<Key> {
        let exercise = &revision.exercise;
        let candidates = kinds::of(exercise)
            .candidates(&exercise.sample)
            .map_err(|_| Invalid::CannotGrade)?;
        let extras = Extras {
            mistakes_of: has_first_options.then(|| FIRST_MISCONCEPTIONS.map(String::from).into()),
            ..extras_for(exercise)
        };
        let key = Key::derive(&self.sandbox, workload, &candidates, &extras).await?;
        Ok(key.with_options_for(exercise))
    }
}
