//! Answer keys: what the engine derived about an exercise, once per revision and engine version.

use std::sync::Arc;

use quick_cache::sync::Cache;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use super::kinds;
use crate::{
    course::{Revision, Sample},
    database::{BatchedWrite, Database},
    engine::{
        self, Refusal,
        teaching::{Analysis, Extras},
    },
    error::{Invalid, Result},
    ids::RevisionId,
    sandbox::{Failure, Sandbox, Workload, jobs::Analyze},
};

const KEYS_IN_MEMORY: usize = 2_000;

/// An analysis of each candidate program of an exercise. At least one was not refused.
///
/// Most kinds have one candidate. A `fix` has one for each way to fill its slots.
#[derive(Serialize, Deserialize)]
pub struct Key(Vec<Result<Analysis, Refusal>>);

impl Key {
    pub async fn derive(
        sandbox: &Sandbox,
        workload: Workload,
        candidates: &[Sample],
        extras: &Extras,
    ) -> Result<Self, Failure> {
        let mut analyses = Vec::new();
        for candidate in candidates {
            match sandbox
                .run(workload, Analyze(candidate.for_engine(), extras.clone()))
                .await
            {
                Ok(analysis) => analyses.push(Ok(analysis)),
                Err(Failure::Refused(refusal)) => analyses.push(Err(refusal)),
                Err(failure) => return Err(failure),
            }
        }
        if analyses.iter().all(Result::is_err)
            && let Some(Err(refusal)) = analyses.first()
        {
            return Err(Failure::Refused(refusal.clone()));
        }
        Ok(Self(analyses))
    }

    /// The analysis, for the kinds that have one candidate.
    pub fn main(&self) -> &Analysis {
        self.analyses()
            .next()
            .expect("`derive` makes no key without an analysis")
    }

    pub fn candidate(&self, index: usize) -> Result<&Analysis, &Refusal> {
        self.0[index].as_ref()
    }

    pub fn analyses(&self) -> impl Iterator<Item = &Analysis> {
        self.0.iter().flatten()
    }

    pub(super) fn candidate_count(&self) -> usize {
        self.0.len()
    }
}

/// Finds keys in memory, else in the database, else derives them.
pub struct Keys {
    database: Database,
    sandbox: Arc<Sandbox>,
    /// By the revision's fingerprint.
    in_memory: Cache<String, Arc<Key>>,
}

#[derive(Serialize)]
struct StoreKey {
    revision: RevisionId,
    engine_version: i64,
    content: Arc<Key>,
}

impl BatchedWrite for StoreKey {
    const SQL: &str = "
        INSERT OR REPLACE INTO answer_keys (revision_id, engine_version, content)
        SELECT value ->> 'revision', value ->> 'engine_version', value -> 'content'
        FROM jsonb_each(?)";
}

impl Keys {
    pub fn new(database: Database, sandbox: Arc<Sandbox>) -> Self {
        Self {
            database,
            sandbox,
            in_memory: Cache::new(KEYS_IN_MEMORY),
        }
    }

    pub async fn get(&self, revision: &Revision) -> Result<Arc<Key>> {
        let found = self.load_or_derive(revision);
        self.in_memory
            .get_or_insert_async(&revision.fingerprint, found)
            .await
    }

    async fn load_or_derive(&self, revision: &Revision) -> Result<Arc<Key>> {
        // A generated problem is answered by one learner, so its key is not worth its disk space.
        if revision.exercise.id.is_generated() {
            return self.derive(revision).await;
        }
        let stored = sqlx::query_scalar(
            "SELECT content FROM answer_keys WHERE revision_id = ? AND engine_version = ?",
        )
        .bind(revision.id)
        .bind(engine::VERSION)
        .fetch_optional(self.database.reader())
        .await?;
        if let Some(Json(key)) = stored {
            return Ok(key);
        }
        let key = self.derive(revision).await?;
        self.store_in_background(revision.id, key.clone());
        Ok(key)
    }

    /// The page need not wait for it, nor fail if the disk is full.
    fn store_in_background(&self, revision: RevisionId, content: Arc<Key>) {
        let database = self.database.clone();
        tokio::spawn(async move {
            let change = StoreKey {
                revision,
                engine_version: engine::VERSION,
                content,
            };
            if let Err(error) = database.write_batched(&change).await {
                tracing::warn!(%error, "an answer key was not stored");
            }
        });
    }

    async fn derive(&self, revision: &Revision) -> Result<Arc<Key>> {
        let exercise = &revision.exercise;
        let kind = kinds::of(exercise);
        let candidates = kind
            .candidates(&exercise.sample)
            .map_err(|_| Invalid::CannotGrade)?;
        let extras = Extras {
            refuting: exercise
                .kind
                .name()
                .asks_for_output()
                .then_some(revision.concept),
            ..kind.extras(&exercise.sample.wording)
        };
        let key = Key::derive(&self.sandbox, Workload::Course, &candidates, &extras).await?;
        // A partial list would reject right answers. A published exercise has a full one, unless
        // the machine is overloaded.
        if key.analyses().any(|analysis| analysis.cut_short.is_some()) {
            return Err(Failure::Busy.into());
        }
        Ok(Arc::new(key))
    }
}
