//! Answer keys: what the engine derived about an exercise, once per revision and engine version.

use std::sync::Arc;

use quick_cache::sync::Cache;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use super::{Error, kinds};
use crate::{
    course::{Sample, store::Revision},
    database::Database,
    engine::{
        self, Refusal,
        teaching::{Analysis, Extras},
    },
    sandbox::{Failure, Sandbox, jobs::Analyze},
};

const KEYS_IN_MEMORY: usize = 2_000;

/// An analysis of each variant of the exercise's program.
#[derive(Serialize, Deserialize)]
pub struct Key(Vec<Result<Analysis, Refusal>>);

impl Key {
    pub async fn derive(sandbox: &Sandbox, variants: &[Sample], extras: &Extras) -> Result<Self, Failure> {
        let mut analyses = Vec::new();
        for variant in variants {
            analyses.push(match sandbox.run(Analyze(variant.for_engine(), extras.clone())).await {
                Ok(analysis) => Ok(analysis),
                Err(Failure::Refused(refusal)) if variants.len() > 1 => Err(refusal),
                Err(failure) => return Err(failure),
            });
        }
        match analyses.iter().find(|analysis| analysis.is_ok()).or(analyses.first()) {
            Some(Err(refusal)) => Err(Failure::Refused(refusal.clone())),
            _ => Ok(Self(analyses)),
        }
    }

    /// For the kinds that have one program.
    pub fn main(&self) -> &Analysis {
        self.analyses().next().expect("`derive` makes no key without an analysis")
    }

    pub fn variant(&self, index: usize) -> Result<&Analysis, &Refusal> {
        self.0[index].as_ref()
    }

    pub fn analyses(&self) -> impl Iterator<Item = &Analysis> {
        self.0.iter().flatten()
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }
}

pub struct Keys(Cache<i64, Arc<Key>>);

impl Default for Keys {
    fn default() -> Self {
        Self(Cache::new(KEYS_IN_MEMORY))
    }
}

impl Keys {
    pub async fn get(&self, database: &Database, sandbox: &Sandbox, revision: &Revision) -> Result<Arc<Key>, Error> {
        self.0
            .get_or_insert_async(&revision.id, async {
                load_or_derive(database, sandbox, revision).await.map(Arc::new)
            })
            .await
    }
}

async fn load_or_derive(database: &Database, sandbox: &Sandbox, revision: &Revision) -> Result<Key, Error> {
    let stored = sqlx::query_scalar("SELECT content FROM answer_keys WHERE revision_id = ? AND engine_version = ?")
        .bind(revision.id)
        .bind(engine::VERSION)
        .fetch_optional(database.read())
        .await?;
    if let Some(Json(key)) = stored {
        return Ok(key);
    }
    let (kind, sample) = (kinds::of(&revision.exercise), &revision.exercise.sample);
    let variants = kind.variants(sample).map_err(|_| Error::Unreadable("cannot-grade"))?;
    let key = Key::derive(sandbox, &variants, &kind.extras(&sample.wording)).await?;
    // A partial list would reject right answers. Published exercises have full ones, unless the machine is overloaded.
    if key.analyses().any(|analysis| analysis.cut_short.is_some()) {
        return Err(Failure::Busy.into());
    }
    sqlx::query("INSERT OR REPLACE INTO answer_keys (revision_id, engine_version, content) VALUES (?, ?, ?)")
        .bind(revision.id)
        .bind(engine::VERSION)
        .bind(Json(&key))
        .execute(database.writer())
        .await?;
    Ok(key)
}
