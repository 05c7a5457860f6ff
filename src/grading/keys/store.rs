//! Keys in the database: one for each revision.

use serde::Serialize;
use sqlx::{SqliteConnection, types::Json};

use super::Key;
use crate::{
    clock,
    course::{Exercise, Revision, fingerprint, publishing},
    database::{BatchedInsert, BatchedRead, BatchedWrite, Database},
    engine::{self, Refusal, teaching::Analysis},
    ids::RevisionId,
};

/// What was found when a stored key was last derived again.
#[derive(Clone, Copy, PartialEq, Serialize, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum Standing {
    /// It may come from a slow moment, and has yet to be derived again.
    Unchecked,
    Holds,
    /// It came from a slow moment and has been replaced. Attempts from before may be marked wrongly.
    Mended,
    /// A newer engine gives another key.
    Differs,
    /// A newer engine gives none.
    Refused,
}

impl Standing {
    /// That of a key which somebody waited for, on a machine that may have been overloaded.
    pub(super) fn of_new(key: &Key) -> Self {
        if key.has_timed_out_candidate() {
            Self::Unchecked
        } else {
            Self::Holds
        }
    }
}

pub(super) struct StoredKey {
    pub key: Key,
    pub engine_version: i64,
    pub standing: Standing,
}

/// What the database has for one revision.
pub(super) struct Found {
    pub stored: Option<StoredKey>,
    /// Whether it is a `select` from before options were stored.
    pub has_first_options: bool,
}

#[derive(Serialize)]
struct FindKey {
    revision: RevisionId,
}

#[derive(sqlx::FromRow)]
struct KeyRow {
    has_first_options: bool,
    engine_version: Option<i64>,
    standing: Option<Standing>,
    content: Option<Json<Vec<Result<Analysis, Refusal>>>>,
    options: Option<Json<Vec<Vec<String>>>>,
}

impl BatchedRead for FindKey {
    const SQL: &str = "
        SELECT caller.key, has_first_options, engine_version, standing, answer_keys.content, options
        FROM jsonb_each(?) AS caller
        CROSS JOIN revisions ON revisions.id = caller.value ->> 'revision'
        LEFT JOIN answer_keys ON revision_id = revisions.id";
    type Row = KeyRow;
}

impl KeyRow {
    fn into_stored(self, exercise: &Exercise) -> Option<StoredKey> {
        let key = Key {
            candidates: self.content?.0,
            options: Vec::new(),
        };
        let key = match self.options {
            Some(Json(options)) => Key { options, ..key },
            None => key.with_options_for(exercise),
        };
        Some(StoredKey {
            key,
            engine_version: self.engine_version?,
            standing: self.standing?,
        })
    }
}

pub(super) async fn find(database: &Database, revision: &Revision) -> sqlx::Result<Found> {
    let query = FindKey {
        revision: revision.id,
    };
    let row = database.read_batched(&query).await?.pop();
    let row = row.ok_or(sqlx::Error::RowNotFound)?;
    Ok(Found {
        has_first_options: row.has_first_options,
        stored: row.into_stored(&revision.exercise),
    })
}

#[derive(Serialize)]
struct InsertKey<'a> {
    revision: RevisionId,
    engine_version: i64,
    standing: Standing,
    content: &'a [Result<Analysis, Refusal>],
    options: &'a [Vec<String>],
}

impl BatchedWrite for InsertKey<'_> {
    const SQL: &'static str = "
        INSERT OR IGNORE INTO answer_keys (revision_id, engine_version, standing, content, options)
        SELECT value ->> 'revision', value ->> 'engine_version', value ->> 'standing',
            value -> 'content', value -> 'options'
        FROM jsonb_each(?)
        RETURNING 'key ' || revision_id, revision_id";
}

impl BatchedInsert for InsertKey<'_> {
    type Id = RevisionId;

    fn key(&self) -> String {
        format!("key {}", self.revision)
    }
}

/// Stores a revision's first key. Returns false if it already has one, which then stays.
pub(super) async fn insert(
    database: &Database,
    revision: RevisionId,
    key: &Key,
) -> sqlx::Result<bool> {
    let row = InsertKey {
        revision,
        engine_version: engine::VERSION,
        standing: Standing::of_new(key),
        content: &key.candidates,
        options: &key.options,
    };
    Ok(database.insert_batched(&row).await?.is_some())
}

/// Stores the key that an exercise was validated with, in the transaction that publishes it. An
/// exercise that has not changed keeps its key and its options.
pub async fn insert_validated(
    connection: &mut SqliteConnection,
    exercise: &Exercise,
    key: &Key,
) -> sqlx::Result<()> {
    sqlx::query(
        "INSERT OR IGNORE INTO answer_keys (revision_id, engine_version, standing, content, options)
         SELECT id, ?, ?, ?, ? FROM revisions
         WHERE id = (SELECT max(id) FROM revisions WHERE exercise_id = ?)
             AND fingerprint = ? AND NOT has_first_options",
    )
    .bind(engine::VERSION)
    .bind(Standing::of_new(key))
    .bind(Json(&key.candidates))
    .bind(Json(&key.options))
    .bind(&exercise.id)
    .bind(fingerprint(exercise))
    .execute(connection)
    .await?;
    Ok(())
}

/// The revisions that lack a key, or whose key this engine has not checked. Those that assignments
/// ask come first, and practice problems last.
pub(super) async fn to_check(database: &Database) -> sqlx::Result<Vec<RevisionId>> {
    // An old practice problem gets its key when somebody opens it.
    sqlx::query_scalar(
        "SELECT revisions.id FROM revisions
         JOIN exercises ON exercises.id = revisions.exercise_id
         LEFT JOIN answer_keys ON revision_id = revisions.id
         WHERE iif(
             revision_id IS NULL,
             NOT generated OR has_first_options OR revisions.content ->> 'private',
             engine_version != ? OR standing = 'unchecked'
         )
         ORDER BY revisions.id NOT IN (SELECT revision_id FROM questions WHERE revision_id IS NOT NULL),
             generated, revisions.content ->> 'private' IS NULL, revisions.id DESC",
    )
    .bind(engine::VERSION)
    .fetch_all(database.reader())
    .await
}

/// Stores the outcome of a check by this engine, with the key that the revision has from now on.
pub(super) async fn put_checked(
    connection: &mut SqliteConnection,
    revision: RevisionId,
    key: &Key,
    standing: Standing,
) -> sqlx::Result<()> {
    sqlx::query(
        "INSERT OR REPLACE INTO answer_keys (revision_id, engine_version, standing, content, options)
         VALUES (?, ?, ?, ?, ?)",
    )
    .bind(revision)
    .bind(engine::VERSION)
    .bind(standing)
    .bind(Json(&key.candidates))
    .bind(Json(&key.options))
    .execute(connection)
    .await?;
    Ok(())
}

/// Follows a revision with one that has the same content and another key, unless it has been
/// followed already. That is an edit like any other: assignments keep their revision, and a regrade
/// moves them on. A variant that nobody has opened has no marks to keep, so it moves on at once.
pub(super) async fn add_successor(
    connection: &mut SqliteConnection,
    revision: &Revision,
    key: &Key,
) -> sqlx::Result<()> {
    let exercise = &revision.exercise;
    let is_variant = exercise.id.is_generated() && exercise.private;
    let successor = sqlx::query_scalar(
        "INSERT INTO revisions (exercise_id, content, fingerprint, created_at, awaits_regrade)
         SELECT exercise_id, content, fingerprint, ?2,
             ?3 AND EXISTS (SELECT 1 FROM work WHERE variant_id = ?4)
         FROM revisions
         WHERE id = ?1 AND id = (SELECT max(id) FROM revisions WHERE exercise_id = ?4)
         RETURNING id",
    )
    .bind(revision.id)
    .bind(clock::now())
    .bind(is_variant)
    .bind(&exercise.id)
    .fetch_optional(&mut *connection)
    .await?;
    let Some(successor) = successor else {
        return Ok(());
    };
    put_checked(connection, successor, key, Standing::Holds).await?;
    if !exercise.id.is_generated() {
        publishing::announce(connection).await?;
    }
    Ok(())
}
