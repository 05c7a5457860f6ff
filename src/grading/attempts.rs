//! Attempts: immutable rows from which scores and progress can be derived again.

use sha2::{Digest, Sha256};
use sqlx::types::Json;

use super::{Feedback, Mark, Response};
use crate::{accounts::UserId, course::store::Revision, database::Database, engine, i18n::Lang};

#[derive(sqlx::FromRow)]
pub struct Attempt {
    pub id: i64,
    pub exercise_id: String,
    pub revision_id: i64,
    pub lang: Lang,
    pub correct: bool,
    pub score: f64,
    pub response: Json<Response>,
    pub feedback: Json<Feedback>,
}

#[derive(sqlx::FromRow)]
pub struct Summary {
    pub id: i64,
    pub exercise_id: String,
    pub correct: bool,
    pub score: f64,
    pub created_at: i64,
}

pub struct Submission<'a> {
    pub user: UserId,
    pub revision: &'a Revision,
    pub lang: Lang,
    pub response: &'a Response,
    /// The same response with the same value counts once.
    pub once: Option<&'a str>,
}

/// Returns the attempt's id once it is on disk.
pub async fn record(database: &Database, submission: Submission<'_>, mark: &Mark) -> sqlx::Result<i64> {
    let Submission { user, revision, lang, response, once } = submission;
    let identity =
        once.map(|once| Sha256::digest(serde_json::json!([user, revision.id, once, response]).to_string()).to_vec());
    // `fetch_all` runs the statement to its end, and with that to its commit.
    let ids: Vec<i64> = sqlx::query_scalar(
        "INSERT INTO attempts (user_id, exercise_id, revision_id, engine_version, lang, correct, score, submission, response, feedback)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT (submission) DO UPDATE SET submission = submission
         RETURNING id",
    )
    .bind(user)
    .bind(&revision.exercise.id)
    .bind(revision.id)
    .bind(engine::VERSION)
    .bind(lang)
    .bind(mark.correct)
    .bind(mark.score)
    .bind(identity)
    .bind(Json(response))
    .bind(Json(&mark.feedback))
    .fetch_all(database.writer())
    .await?;
    ids.first().copied().ok_or(sqlx::Error::RowNotFound)
}

/// `None` also for someone else's attempt.
pub async fn find(database: &Database, user: UserId, id: i64) -> sqlx::Result<Option<Attempt>> {
    sqlx::query_as("SELECT id, exercise_id, revision_id, lang, correct, score, response, feedback FROM attempts WHERE id = ? AND user_id = ?")
        .bind(id)
        .bind(user)
        .fetch_optional(database.read())
        .await
}

/// Newest first, with the `before` of the next page if there is one.
pub async fn page(
    database: &Database,
    user: UserId,
    before: Option<i64>,
    size: u32,
) -> sqlx::Result<(Vec<Summary>, Option<i64>)> {
    let mut page: Vec<Summary> =
        sqlx::query_as("SELECT id, exercise_id, correct, score, created_at FROM attempts WHERE user_id = ? AND id < ? ORDER BY id DESC LIMIT ?")
            .bind(user)
            .bind(before.unwrap_or(i64::MAX))
            .bind(size + 1)
            .fetch_all(database.read())
            .await?;
    let has_more = page.len() > size as usize;
    page.truncate(size as usize);
    let next = page.last().filter(|_| has_more).map(|last| last.id);
    Ok((page, next))
}
