//! Attempts: answers as they were given, with their verdicts.
//!
//! Pages do not read these. `answering` decides how much of one its reader may see.

use std::fmt;

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::{Feedback, Response, Scope, Verdict};
use crate::{
    clock::{self, Time},
    codes,
    course::{Exercise, KindName, Revision},
    database::{BatchedInsert, BatchedRead, BatchedWrite, Database},
    engine::{self, teaching::Concept},
    error::{Result, Unknown},
    i18n::Lang,
    ids::{AttemptId, ExerciseId, QuestionId, RevisionId, UserId},
};

#[derive(sqlx::FromRow)]
pub struct Attempt {
    pub id: AttemptId,
    pub user_id: UserId,
    pub exercise_id: ExerciseId,
    /// The revision that was answered.
    pub revision_id: RevisionId,
    pub regraded_by: Option<RevisionId>,
    /// Set in an assignment.
    pub question_id: Option<QuestionId>,
    /// From 1.
    pub try_number: Option<u32>,
    pub lang: Lang,
    pub created_at: Time,
    #[sqlx(json)]
    pub response: Response,
    #[sqlx(flatten)]
    pub verdict: Verdict,
}

impl Attempt {
    /// The revision that its verdict is about.
    pub fn graded_by(&self) -> RevisionId {
        self.regraded_by.unwrap_or(self.revision_id)
    }
}

/// An attempt as a row of a history.
#[derive(sqlx::FromRow)]
pub struct Summary {
    pub id: AttemptId,
    pub exercise_id: ExerciseId,
    pub question_id: Option<QuestionId>,
    pub concept: Option<String>,
    pub correct: bool,
    pub score: f64,
    pub created_at: Time,
}

/// An attempt with its exercise as that stood when it was answered.
#[derive(sqlx::FromRow)]
pub struct AttemptWithExercise {
    #[sqlx(flatten)]
    pub attempt: Attempt,
    #[sqlx(json)]
    pub exercise: Exercise,
}

/// What tells a submission from its user's others, so that one sent twice is stored once.
#[derive(Clone, PartialEq, Serialize, sqlx::Type)]
#[sqlx(transparent)]
pub struct SubmissionId(String);

impl fmt::Display for SubmissionId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl SubmissionId {
    /// `once` is the sender's idempotency key. Without one, every submission is new.
    pub fn new(user: UserId, once: Option<&str>, response: &Response) -> Self {
        match once {
            None | Some("") => Self(codes::random(16)),
            Some(once) => {
                let parts = serde_json::to_value((user, once, response)).expect("plain data");
                Self(hex::encode(&Sha256::digest(parts.to_string())[..10]))
            }
        }
    }
}

/// A graded answer that is ready to be stored.
pub struct NewAttempt<'a> {
    pub submission_id: SubmissionId,
    pub user: UserId,
    pub revision: &'a Revision,
    pub lang: Lang,
    pub response: &'a Response,
    pub verdict: &'a Verdict,
}

/// An attempt as a statement takes it.
#[derive(Serialize)]
pub struct AttemptRow<'a> {
    submission: &'a SubmissionId,
    user: UserId,
    exercise: &'a ExerciseId,
    revision: RevisionId,
    engine_version: i64,
    lang: Lang,
    kind: KindName,
    concept: Concept,
    correct: bool,
    score: f64,

    created_at: Time,
    response: &'a Response,
    feedback: &'a Feedback,
}

impl BatchedWrite for AttemptRow<'_> {
    const SQL: &'static str = "
        INSERT INTO attempts (
            submission, user_id, exercise_id, revision_id,
            engine_version, lang, kind, concept,
            correct, score, created_at, response, feedback
        )
        SELECT value ->> 'submission', value ->> 'user', value ->> 'exercise', value ->> 'revision',
            value ->> 'engine_version', value ->> 'lang', value ->> 'kind', value ->> 'concept',
            value ->> 'correct', value ->> 'score', value ->> 'created_at', value -> 'response', value -> 'feedback'
        FROM jsonb_each(?) WHERE true
        ON CONFLICT DO NOTHING
        RETURNING submission || exercise_id, id";
}

impl BatchedInsert for AttemptRow<'_> {
    type Id = AttemptId;

    fn key(&self) -> String {
        format!("{}{}", self.submission.0, self.exercise)
    }
}

impl NewAttempt<'_> {
    /// Stores an attempt that is in no assignment, and returns its id once it is on disk. A
    /// submission that is already there gives its earlier attempt.
    pub async fn store(&self, database: &Database) -> Result<AttemptId> {
        if let Some(id) = database.insert_batched(&self.row()).await? {
            return Ok(id);
        }
        Ok(self.earlier(database).await?.ok_or(Unknown::NotFound)?)
    }

    pub fn row(&self) -> AttemptRow<'_> {
        let exercise = &self.revision.exercise;
        AttemptRow {
            submission: &self.submission_id,
            user: self.user,
            exercise: &exercise.id,
            revision: self.revision.id,
            engine_version: engine::VERSION,
            lang: self.lang,
            kind: exercise.kind.name(),
            concept: self.revision.concept,
            correct: self.verdict.correct,
            score: self.verdict.score,
            created_at: clock::now(),
            response: self.response,
            feedback: &self.verdict.feedback,
        }
    }

    async fn earlier(&self, database: &Database) -> sqlx::Result<Option<AttemptId>> {
        sqlx::query_scalar(
            "SELECT id FROM attempts WHERE user_id = ? AND exercise_id = ? AND submission = ?",
        )
        .bind(self.user)
        .bind(&self.revision.exercise.id)
        .bind(&self.submission_id)
        .fetch_optional(database.reader())
        .await
    }
}

#[derive(Serialize)]
struct FindAttempt {
    attempt: AttemptId,
}

impl BatchedRead for FindAttempt {
    const SQL: &str = "
        SELECT caller.key, attempts.id, user_id, exercise_id, revision_id, regraded_by, question_id,
            try_number, lang, created_at, response, correct, score, feedback
        FROM jsonb_each(?) AS caller
        CROSS JOIN attempts ON attempts.id = caller.value ->> 'attempt'";
    type Row = Attempt;
}

pub async fn find(database: &Database, id: AttemptId) -> Result<Attempt> {
    let mut found = database.read_batched(&FindAttempt { attempt: id }).await?;
    Ok(found.pop().ok_or(Unknown::NotFound)?)
}

/// All of a user's attempts, oldest first.
pub async fn all_of(database: &Database, user: UserId) -> sqlx::Result<Vec<AttemptWithExercise>> {
    sqlx::query_as(
        "SELECT attempts.*, content AS exercise
         FROM attempts JOIN revisions ON revisions.id = revision_id
         WHERE user_id = ? ORDER BY attempts.id",
    )
    .bind(user)
    .fetch_all(database.reader())
    .await
}

pub async fn count_of(database: &Database, user: UserId) -> sqlx::Result<i64> {
    sqlx::query_scalar("SELECT count(*) FROM attempts WHERE user_id = ?")
        .bind(user)
        .fetch_one(database.reader())
        .await
}

/// A user's latest attempts, or the latest before a given one. Newest first.
pub async fn latest(
    database: &Database,
    user: UserId,
    scope: &Scope,
    before: Option<AttemptId>,
    count: u32,
) -> sqlx::Result<Vec<Summary>> {
    // They are picked from the index, so that only their own rows are read.
    sqlx::query_as(
        "SELECT id, exercise_id, question_id, concept, correct, score, created_at FROM attempts
         WHERE id IN (
             SELECT id FROM attempts INDEXED BY attempts_by_user
             WHERE user_id = ?1 AND id < ?2
                 AND (?4 IS NULL OR member_id IS NULL OR member_id IN (SELECT value FROM json_each(?4)))
             ORDER BY id DESC LIMIT ?3
         )
         ORDER BY id DESC",
    )
    .bind(user)
    .bind(before.unwrap_or(i64::MAX.into()))
    .bind(count)
    .bind(scope.members())
    .fetch_all(database.reader())
    .await
}
