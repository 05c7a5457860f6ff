//! Changes to single lessons and exercises. The caller has checked who may make them.

use sqlx::{SqliteConnection, types::Json};

use super::{Exercise, Lesson, fingerprint};
use crate::{accounts::UserId, database::Database};

/// In `archived`. The bundled course marks what it has dropped with 1, and brings back only that.
const ARCHIVED_BY_HAND: i64 = 2;

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum Subject {
    Exercise,
    Lesson,
}

/// Where new content comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Bundle,
    /// The importer owns what is new. The command line has nobody.
    Import(Option<UserId>),
    Editor(UserId),
}

impl Source {
    fn owner(self) -> Option<UserId> {
        match self {
            Self::Bundle => None,
            Self::Import(importer) => importer,
            Self::Editor(author) => Some(author),
        }
    }

    /// The value of `archived` that it leaves alone. An import brings back all that it names.
    fn keeps_archived(self) -> i64 {
        if let Self::Import(_) = self {
            0
        } else {
            ARCHIVED_BY_HAND
        }
    }
}

pub async fn announce(connection: &mut SqliteConnection) -> sqlx::Result<()> {
    sqlx::query("UPDATE site SET course_version = course_version + 1")
        .execute(connection)
        .await
        .map(drop)
}

/// The fingerprint of an item as it now stands.
pub async fn current(
    connection: &mut SqliteConnection,
    subject: Subject,
    id: &str,
) -> sqlx::Result<Option<String>> {
    let sql = match subject {
        Subject::Exercise => {
            "SELECT fingerprint FROM revisions WHERE exercise_id = ? ORDER BY id DESC LIMIT 1"
        }
        Subject::Lesson => "SELECT fingerprint FROM lessons WHERE id = ?",
    };
    sqlx::query_scalar(sql)
        .bind(id)
        .fetch_optional(connection)
        .await
}

/// Binds the id, the content, its fingerprint, whether it is bundled, its owner and the `archived` value to keep.
async fn put(
    connection: &mut SqliteConnection,
    sql: &'static str,
    id: &str,
    content: &(impl serde::Serialize + Sync),
    source: Source,
) -> sqlx::Result<()> {
    sqlx::query(sql)
        .bind(id)
        .bind(Json(content))
        .bind(fingerprint(content))
        .bind(source == Source::Bundle)
        .bind(source.owner())
        .bind(source.keeps_archived())
        .execute(connection)
        .await
        .map(drop)
}

/// A new lesson goes last.
pub async fn put_lesson(
    connection: &mut SqliteConnection,
    lesson: &Lesson,
    source: Source,
) -> sqlx::Result<()> {
    let sql = "INSERT INTO lessons (id, position, content, fingerprint, bundled, owner_id)
         VALUES (?1, (SELECT coalesce(max(position), 0) + 1 FROM lessons), ?2, ?3, iif(?4, ?3, NULL), ?5)
         ON CONFLICT (id) DO UPDATE SET content = ?2, fingerprint = ?3, bundled = iif(?4, ?3, bundled),
             archived = iif(archived = ?6, archived, 0)";
    put(connection, sql, &lesson.id, lesson, source).await
}

/// A new exercise goes last in its lesson. A changed one gets a new revision.
pub async fn put_exercise(
    connection: &mut SqliteConnection,
    exercise: &Exercise,
    source: Source,
) -> sqlx::Result<()> {
    let sql = "INSERT INTO exercises (id, position, bundled, owner_id)
         VALUES (?1, (SELECT coalesce(max(position), 0) + 1 FROM exercises WHERE generated = 0), iif(?4, ?3, NULL), ?5)
         ON CONFLICT (id) DO UPDATE SET bundled = iif(?4, ?3, bundled), archived = iif(archived = ?6, archived, 0);
         INSERT INTO revisions (exercise_id, content, fingerprint) SELECT ?1, ?2, ?3
         WHERE ?3 IS NOT (SELECT fingerprint FROM revisions WHERE exercise_id = ?1 ORDER BY id DESC LIMIT 1)";
    put(connection, sql, &exercise.id, exercise, source).await
}

/// Hides an item from learners, or brings it back. Attempts and assignments keep it.
pub async fn set_archived(
    database: &Database,
    subject: Subject,
    id: &str,
    archived: bool,
) -> sqlx::Result<()> {
    let sql = match subject {
        Subject::Exercise => "UPDATE exercises SET archived = ? WHERE id = ?",
        Subject::Lesson => "UPDATE lessons SET archived = ? WHERE id = ?",
    };
    let mut transaction = database.write().await?;
    sqlx::query(sql)
        .bind(if archived { ARCHIVED_BY_HAND } else { 0 })
        .bind(id)
        .execute(&mut *transaction)
        .await?;
    announce(&mut transaction).await?;
    transaction.commit().await
}

/// Swaps a lesson with the one before it.
pub async fn move_lesson_up(database: &Database, id: &str) -> sqlx::Result<()> {
    let mut transaction = database.write().await?;
    sqlx::query(
        "WITH pair AS MATERIALIZED (
             SELECT id, position FROM lessons WHERE NOT archived AND position <= (SELECT position FROM lessons WHERE id = ?)
             ORDER BY position DESC LIMIT 2
         )
         UPDATE lessons SET position = other.position FROM pair AS own, pair AS other WHERE own.id = lessons.id AND other.id != own.id",
    )
    .bind(id)
    .execute(&mut *transaction)
    .await?;
    announce(&mut transaction).await?;
    transaction.commit().await
}
