//! An exercise as it stood at one time. Editing an exercise makes a new revision.

use std::sync::Arc;

use serde::Serialize;
use sqlx::types::Json;

use super::Exercise;
use crate::{
    database::{BatchedRead, Database},
    engine::teaching::Concept,
    ids::{ExerciseId, RevisionId},
};

/// Attempts, assignments and answer keys refer to these.
pub struct Revision {
    pub id: RevisionId,
    pub fingerprint: String,
    pub concept: Concept,
    pub exercise: Exercise,
}

#[derive(sqlx::FromRow)]
pub(super) struct RevisionRow {
    id: RevisionId,
    fingerprint: String,
    content: Json<Exercise>,
}

#[derive(Serialize)]
struct FindRevision {
    revision: RevisionId,
}

impl BatchedRead for FindRevision {
    const SQL: &str = "
        SELECT caller.key, revisions.id, fingerprint, content
        FROM jsonb_each(?) AS caller
        CROSS JOIN revisions ON revisions.id = caller.value ->> 'revision'";
    type Row = RevisionRow;
}

#[derive(Serialize)]
struct FindGenerated<'a> {
    exercise: &'a ExerciseId,
}

impl BatchedRead for FindGenerated<'_> {
    const SQL: &'static str = "
        SELECT caller.key, revisions.id, fingerprint, content
        FROM jsonb_each(?) AS caller
        CROSS JOIN revisions ON revisions.id = (
            SELECT max(id) FROM revisions WHERE exercise_id = caller.value ->> 'exercise' AND NOT awaits_regrade
        )";
    type Row = RevisionRow;
}

impl RevisionRow {
    pub fn into_revision(self) -> Arc<Revision> {
        Revision::new(self.id, self.fingerprint, self.content.0)
    }
}

impl Revision {
    pub fn new(id: RevisionId, fingerprint: String, exercise: Exercise) -> Arc<Self> {
        Arc::new(Self {
            id,
            fingerprint,
            concept: exercise.concept(),
            exercise,
        })
    }

    /// Any revision, current or not.
    pub async fn find(database: &Database, id: RevisionId) -> sqlx::Result<Arc<Self>> {
        let row = database
            .read_batched(&FindRevision { revision: id })
            .await?
            .pop();
        row.map(RevisionRow::into_revision)
            .ok_or(sqlx::Error::RowNotFound)
    }

    /// The revision that a generated problem is asked in. It has several only if its key changed.
    pub async fn find_generated(
        database: &Database,
        exercise: &ExerciseId,
    ) -> sqlx::Result<Option<Arc<Self>>> {
        if !exercise.is_generated() {
            return Ok(None);
        }
        let row = database
            .read_batched(&FindGenerated { exercise })
            .await?
            .pop();
        Ok(row.map(RevisionRow::into_revision))
    }
}
