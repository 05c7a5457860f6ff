//! Stores single lessons and exercises. The caller has checked who may change them.

use serde::{Deserialize, Serialize};
use sqlx::{SqliteConnection, types::Json};

use super::{Exercise, Lesson, fingerprint};
use crate::{
    clock,
    database::Database,
    ids::{LessonId, RevisionId, UserId},
};

/// The two kinds of thing that a course is made of.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum Subject {
    Exercise,
    Lesson,
}

/// The values of the `archived` columns.
#[derive(Clone, Copy, sqlx::Type)]
#[repr(u8)]
pub(super) enum Archived {
    No = 0,
    /// The bundled course has dropped it, and may bring it back.
    ByBundle = 1,
    ByHand = 2,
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

    /// The state that new content does not bring an item back from. An import brings back all.
    fn keeps(self) -> Archived {
        match self {
            Self::Import(_) => Archived::No,
            Self::Bundle | Self::Editor(_) => Archived::ByHand,
        }
    }

    /// What the `bundled` column should become, if it changes.
    fn bundled(self, fingerprint: &str) -> Option<&str> {
        (self == Self::Bundle).then_some(fingerprint)
    }
}

/// Tells running servers that their catalog is out of date.
pub async fn announce(connection: &mut SqliteConnection) -> sqlx::Result<()> {
    sqlx::query("UPDATE site SET course_version = course_version + 1")
        .execute(connection)
        .await?;
    Ok(())
}

/// The fingerprint of an item as it now stands.
pub async fn current_fingerprint(
    connection: &mut SqliteConnection,
    subject: Subject,
    id: &str,
) -> sqlx::Result<Option<String>> {
    let query = match subject {
        Subject::Exercise => sqlx::query_scalar(
            "SELECT fingerprint FROM revisions WHERE exercise_id = ? ORDER BY id DESC LIMIT 1",
        )
        .bind(id),
        Subject::Lesson => {
            sqlx::query_scalar("SELECT fingerprint FROM lessons WHERE id = ?").bind(id)
        }
    };
    query.fetch_optional(connection).await
}

/// Adds or replaces a lesson. A new one goes last.
pub async fn put_lesson(
    connection: &mut SqliteConnection,
    lesson: &Lesson,
    source: Source,
) -> sqlx::Result<()> {
    let fingerprint = fingerprint(lesson);
    sqlx::query(
        "INSERT INTO lessons (id, position, content, fingerprint, bundled, owner_id)
         VALUES (?, (SELECT coalesce(max(position), 0) + 1 FROM lessons), ?, ?, ?, ?)
         ON CONFLICT (id) DO UPDATE SET
             content = excluded.content,
             fingerprint = excluded.fingerprint,
             bundled = coalesce(excluded.bundled, bundled),
             archived = iif(archived = ?, archived, 0)",
    )
    .bind(&lesson.id)
    .bind(Json(lesson))
    .bind(&fingerprint)
    .bind(source.bundled(&fingerprint))
    .bind(source.owner())
    .bind(source.keeps())
    .execute(connection)
    .await?;
    Ok(())
}

/// Adds an exercise, last in its lesson, or gives a changed one a new revision.
pub async fn put_exercise(
    connection: &mut SqliteConnection,
    exercise: &Exercise,
    source: Source,
) -> sqlx::Result<()> {
    let fingerprint = fingerprint(exercise);
    sqlx::query(
        "INSERT INTO exercises (id, position, bundled, owner_id)
         VALUES (?, (SELECT coalesce(max(position), 0) + 1 FROM exercises WHERE generated = 0), ?, ?)
         ON CONFLICT (id) DO UPDATE SET
             bundled = coalesce(excluded.bundled, bundled),
             archived = iif(archived = ?, archived, 0)",
    )
    .bind(&exercise.id)
    .bind(source.bundled(&fingerprint))
    .bind(source.owner())
    .bind(source.keeps())
    .execute(&mut *connection)
    .await?;

    let current = current_fingerprint(connection, Subject::Exercise, &exercise.id).await?;
    if current.as_ref() != Some(&fingerprint) {
        sqlx::query(
            "INSERT INTO revisions (exercise_id, content, fingerprint, created_at) VALUES (?, ?, ?, ?)",
        )
        .bind(&exercise.id)
        .bind(Json(exercise))
        .bind(&fingerprint)
        .bind(clock::now())
        .execute(connection)
        .await?;
    }
    Ok(())
}

/// Rewrites a revision in place. It is only for a change that bears on no question, key or verdict.
pub async fn amend_revision(
    connection: &mut SqliteConnection,
    id: RevisionId,
    exercise: &Exercise,
) -> sqlx::Result<()> {
    sqlx::query("UPDATE revisions SET content = ?, fingerprint = ? WHERE id = ?")
        .bind(Json(exercise))
        .bind(fingerprint(exercise))
        .bind(id)
        .execute(connection)
        .await?;
    Ok(())
}

/// Hides an item from learners, or brings it back. Attempts and assignments keep it.
pub async fn set_archived(
    database: &Database,
    subject: Subject,
    id: &str,
    archived: bool,
) -> sqlx::Result<()> {
    let archived = if archived {
        Archived::ByHand
    } else {
        Archived::No
    };
    let update = match subject {
        Subject::Exercise => sqlx::query("UPDATE exercises SET archived = ? WHERE id = ?")
            .bind(archived)
            .bind(id),
        Subject::Lesson => sqlx::query("UPDATE lessons SET archived = ? WHERE id = ?")
            .bind(archived)
            .bind(id),
    };
    let mut transaction = database.begin().await?;
    update.execute(&mut *transaction).await?;
    announce(&mut transaction).await?;
    transaction.commit().await
}

/// Swaps a lesson with the one before it.
pub async fn move_lesson_up(database: &Database, id: &LessonId) -> sqlx::Result<()> {
    let mut transaction = database.begin().await?;
    sqlx::query(
        "WITH pair AS MATERIALIZED (
             SELECT id, position FROM lessons
             WHERE NOT archived AND position <= (SELECT position FROM lessons WHERE id = ?)
             ORDER BY position DESC LIMIT 2
         )
         UPDATE lessons SET position = other.position
         FROM pair AS own, pair AS other
         WHERE own.id = lessons.id AND other.id != own.id",
    )
    .bind(id)
    .execute(&mut *transaction)
    .await?;
    announce(&mut transaction).await?;
    transaction.commit().await
}
