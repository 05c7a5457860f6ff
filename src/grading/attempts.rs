//! Attempts: answers as they were given, from which marks and progress can be derived again.

use serde_json::json;
use sha2::{Digest, Sha256};
use sqlx::types::Json;

use super::{Feedback, Mark, Response};
use crate::{
    accounts::UserId,
    codes,
    course::{Exercise, store::Revision},
    database::{self, Database, lookup},
    engine,
    error::{Error, Result},
    i18n::Lang,
};

#[derive(sqlx::FromRow)]
pub struct Attempt {
    pub id: i64,
    pub user_id: UserId,
    pub exercise_id: String,
    /// The one that was answered.
    pub revision_id: i64,
    pub regraded_by: Option<i64>,
    pub question_id: Option<i64>,
    pub lang: Lang,
    pub correct: bool,
    pub score: f64,
    pub created_at: i64,
    pub response: Json<Response>,
    pub feedback: Json<Feedback>,
}

impl Attempt {
    /// The revision that its verdict is about.
    pub fn graded_by(&self) -> i64 {
        self.regraded_by.unwrap_or(self.revision_id)
    }
}

#[derive(sqlx::FromRow)]
pub struct Summary {
    pub id: i64,
    pub exercise_id: String,
    pub concept: String,
    pub correct: bool,
    pub score: f64,
    pub created_at: i64,
}

/// An attempt's place in an assignment.
#[derive(Clone, Copy, serde::Serialize)]
pub struct Try {
    pub member: i64,
    pub question: i64,
    pub number: i64,
}

#[derive(Clone, Copy)]
pub struct Submission<'a> {
    pub user: UserId,
    pub revision: &'a Revision,
    pub lang: Lang,
    pub response: &'a Response,
    /// The same response with the same value counts once.
    pub once: Option<&'a str>,
}

impl Submission<'_> {
    pub fn identity(&self) -> String {
        match self.once.filter(|once| !once.is_empty()) {
            Some(once) => hex::encode(
                &Sha256::digest(json!([self.user, once, self.response]).to_string())[..10],
            ),
            None => codes::random(16),
        }
    }

    /// The attempt that this very submission has already made.
    async fn earlier(&self, database: &Database) -> sqlx::Result<Option<i64>> {
        let query = sqlx::query_scalar(
            "SELECT id FROM attempts WHERE user_id = ? AND exercise_id = ? AND submission = ?",
        );
        query
            .bind(self.user)
            .bind(&self.revision.exercise.id)
            .bind(self.identity())
            .fetch_optional(database.read())
            .await
    }

    /// Returns the attempt's id once it is on disk.
    pub async fn record(
        &self,
        database: &Database,
        mark: &Mark,
        place: Option<Try>,
    ) -> Result<i64> {
        const INSERT: &str = "
            INSERT INTO attempts (submission, user_id, exercise_id, revision_id, engine_version, lang, kind, concept,
                correct, score, member_id, question_id, try_number, response, feedback)
            SELECT value ->> 'submission', value ->> 'user', value ->> 'exercise', value ->> 'revision', value ->> 'engine',
                value ->> 'lang', value ->> 'kind', value ->> 'concept', value ->> 'correct', value ->> 'score',
                value ->> '$.try.member', value ->> '$.try.question', value ->> '$.try.number',
                value -> 'response', value -> 'feedback'
            FROM jsonb_each(?) WHERE true
            ON CONFLICT DO NOTHING
            RETURNING submission || exercise_id, id";
        let (identity, exercise) = (self.identity(), &self.revision.exercise);
        let row = json!({
            "key": format!("{identity}{}", exercise.id),
            "submission": identity,
            "user": self.user,
            "exercise": exercise.id,
            "revision": self.revision.id,
            "engine": engine::VERSION,
            "lang": self.lang,
            "kind": exercise.kind.name(),
            "concept": self.revision.concept,
            "correct": mark.correct,
            "score": mark.score,
            "try": place,
            "response": self.response,
            "feedback": mark.feedback,
        });
        match database.write_batched(INSERT, row).await {
            Ok(Some(id)) => Ok(id),
            Err(error) if !database::is_violation(&error) => Err(error.into()),
            _ => self
                .earlier(database)
                .await?
                .ok_or(Error::Conflict("answered-elsewhere")),
        }
    }
}

pub async fn find(database: &Database, id: i64) -> Result<Attempt> {
    let sql = lookup!(
        "id, user_id, exercise_id, revision_id, regraded_by, question_id, lang, correct, score, created_at, response, feedback",
        "attempts ON id = given0"
    );
    database
        .look_up(sql, json!([id]))
        .await?
        .pop()
        .ok_or(Error::Missing)
}

#[derive(sqlx::FromRow)]
pub struct Answered {
    #[sqlx(flatten)]
    pub attempt: Attempt,
    /// As it stood when it was answered.
    pub exercise: Json<Exercise>,
}

/// Oldest first.
pub async fn all_of(database: &Database, user: UserId) -> sqlx::Result<Vec<Answered>> {
    let sql = "SELECT attempts.*, content AS exercise FROM attempts JOIN revisions ON revisions.id = revision_id WHERE user_id = ? ORDER BY attempts.id";
    sqlx::query_as(sql)
        .bind(user)
        .fetch_all(database.read())
        .await
}

pub async fn count_of(database: &Database, user: UserId) -> sqlx::Result<i64> {
    sqlx::query_scalar("SELECT count(*) FROM attempts WHERE user_id = ?")
        .bind(user)
        .fetch_one(database.read())
        .await
}

/// Newest first, with the `before` of the next page if there is one.
pub async fn page(
    database: &Database,
    user: UserId,
    before: Option<i64>,
    size: u32,
) -> sqlx::Result<(Vec<Summary>, Option<i64>)> {
    // The page is picked from the index, so that only its own rows are read.
    let mut page: Vec<Summary> = sqlx::query_as(
        "SELECT id, exercise_id, concept, correct, score, created_at FROM attempts
         WHERE id IN (SELECT id FROM attempts INDEXED BY attempts_by_user WHERE user_id = ? AND id < ? ORDER BY id DESC LIMIT ?)
         ORDER BY id DESC",
    )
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
