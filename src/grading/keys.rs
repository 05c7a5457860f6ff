//! Answer keys: what the engine derived about an exercise, once per revision and engine version.

use std::sync::Arc;

use quick_cache::sync::Cache;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use super::kinds;
use crate::{
    course::{Sample, store::Revision},
    database::Database,
    engine::{
        self, Refusal,
        teaching::{Analysis, Extras},
    },
    error::{Error, Result},
    practice,
    sandbox::{Failure, Sandbox, Workload, jobs::Analyze},
};

const KEYS_IN_MEMORY: usize = 2_000;

/// An analysis of each variant of the exercise's program.
#[derive(Serialize, Deserialize)]
pub struct Key(Vec<std::result::Result<Analysis, Refusal>>);

impl Key {
    pub async fn derive(
        sandbox: &Sandbox,
        lane: Workload,
        variants: &[Sample],
        extras: &Extras,
    ) -> std::result::Result<Self, Failure> {
        let mut analyses = Vec::new();
        for variant in variants {
            analyses.push(
                match sandbox
                    .run(lane, Analyze(variant.for_engine(), extras.clone()))
                    .await
                {
                    Ok(analysis) => Ok(analysis),
                    Err(Failure::Refused(refusal)) if variants.len() > 1 => Err(refusal),
                    Err(failure) => return Err(failure),
                },
            );
        }
        match analyses
            .iter()
            .find(|analysis| analysis.is_ok())
            .or(analyses.first())
        {
            Some(Err(refusal)) => Err(Failure::Refused(refusal.clone())),
            _ => Ok(Self(analyses)),
        }
    }

    /// For the kinds that have one program.
    pub fn main(&self) -> &Analysis {
        self.analyses()
            .next()
            .expect("`derive` makes no key without an analysis")
    }

    pub fn variant(&self, index: usize) -> std::result::Result<&Analysis, &Refusal> {
        self.0[index].as_ref()
    }

    pub fn analyses(&self) -> impl Iterator<Item = &Analysis> {
        self.0.iter().flatten()
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }
}

/// By the revision's fingerprint.
pub struct Keys(Cache<String, Arc<Key>>);

impl Default for Keys {
    fn default() -> Self {
        Self(Cache::new(KEYS_IN_MEMORY))
    }
}

impl Keys {
    pub async fn get(
        &self,
        database: &Database,
        sandbox: &Sandbox,
        revision: &Revision,
    ) -> Result<Arc<Key>> {
        self.0
            .get_or_insert_async(&revision.fingerprint, async {
                load_or_derive(database, sandbox, revision)
                    .await
                    .map(Arc::new)
            })
            .await
    }
}

async fn load_or_derive(
    database: &Database,
    sandbox: &Sandbox,
    revision: &Revision,
) -> Result<Key> {
    // A practice problem is answered by one learner, so its key is not worth its place on disk.
    if practice::is_generated(&revision.exercise.id) {
        return derive(sandbox, revision).await;
    }
    let stored = sqlx::query_scalar(
        "SELECT content FROM answer_keys WHERE revision_id = ? AND engine_version = ?",
    )
    .bind(revision.id)
    .bind(engine::VERSION)
    .fetch_optional(database.read())
    .await?;
    if let Some(Json(key)) = stored {
        return Ok(key);
    }
    let key = derive(sandbox, revision).await?;
    let row = serde_json::json!({ "revision": revision.id, "engine": engine::VERSION, "key": key });
    let database = database.clone();
    // The page need not wait for it, nor fail if the disk is full.
    tokio::spawn(async move {
        let sql = "INSERT OR REPLACE INTO answer_keys SELECT value ->> 'revision', value ->> 'engine', value -> 'key' FROM jsonb_each(?)";
        if let Err(error) = database.write_batched(sql, row).await {
            tracing::warn!(%error, "an answer key was not stored");
        }
    });
    Ok(key)
}

async fn derive(sandbox: &Sandbox, revision: &Revision) -> Result<Key> {
    let (exercise, kind) = (&revision.exercise, kinds::of(&revision.exercise));
    let variants = kind
        .variants(&exercise.sample)
        .map_err(|_| Error::Invalid("cannot-grade"))?;
    let refuting = exercise.kind.asks_for_output().then_some(revision.concept);
    let key = Key::derive(
        sandbox,
        Workload::Course,
        &variants,
        &Extras {
            refuting,
            ..kind.extras(&exercise.sample.wording)
        },
    )
    .await?;
    // A partial list would reject right answers. Published exercises have full ones, unless the machine is overloaded.
    if key.analyses().any(|analysis| analysis.cut_short.is_some()) {
        return Err(Failure::Busy.into());
    }
    Ok(key)
}
