//! Derives progress from attempts, starting from a stored state where there is one. Answering writes nothing here.

use serde::Deserialize;
use serde_json::json;
use sqlx::types::Json;

use super::{Evidence, FirstTry, Progress};
use crate::{accounts::UserId, database::Database, engine::teaching::Concept};

/// Raise it with any change to the fold, so that stored states are derived again.
const VERSION: u32 = 1;
/// Fewer new attempts are quicker to read again than to store.
const WORTH_STORING: u32 = 20;
const GUESSABLE_KINDS: [&str; 4] = ["race", "select", "fix", "timing"];

/// The id, time, exercise, concept, verdict, score and question of an attempt; then, of a first try, its kind and feedback.
#[derive(Deserialize)]
struct Row(i64, i64, String, String, u8, f64, Option<i64>, Option<(String, FirstTry)>);

async fn stored(database: &Database, user: UserId) -> sqlx::Result<(i64, Progress)> {
    let row: Option<(i64, Option<String>)> = sqlx::query_as("SELECT epoch, state FROM progress WHERE user_id = ?")
        .bind(user)
        .fetch_optional(database.read())
        .await?;
    let (epoch, state) = row.unwrap_or_default();
    let state = state
        .and_then(|state| serde_json::from_str::<(u32, Progress)>(&state).ok())
        .filter(|(version, _)| *version == VERSION);
    Ok((epoch, state.map(|(_, progress)| progress).unwrap_or_default()))
}

async fn attempts_after(database: &Database, user: UserId, after: i64) -> sqlx::Result<Vec<Row>> {
    let query = sqlx::query_scalar(
        "SELECT json_group_array(json_array(id, created_at, exercise_id, concept, correct, score, question_id,
             iif(id IN (SELECT min(id) FROM attempts WHERE user_id = ?1 GROUP BY exercise_id), json_array(kind, json(feedback)), NULL)))
         FROM attempts INDEXED BY attempts_by_user WHERE user_id = ?1 AND id > ?2",
    );
    let Json(mut rows): Json<Vec<Row>> = query.bind(user).bind(after).fetch_one(database.read()).await?;
    rows.sort_unstable_by_key(|row| row.0);
    Ok(rows)
}

async fn store(database: Database, user: UserId, epoch: i64, progress: Progress) {
    let sql = "INSERT INTO progress SELECT value ->> 0, value ->> 1, value ->> 2 FROM jsonb_each(?) WHERE true
               ON CONFLICT DO UPDATE SET state = excluded.state WHERE epoch = excluded.epoch";
    let state = serde_json::to_string(&(VERSION, progress)).ok();
    if let Err(error) = database.write_batched(sql, json!([user, epoch, state])).await {
        tracing::warn!(%error, "derived progress was not stored");
    }
}

impl Progress {
    /// Attempts at the `withheld` questions are left out, as if they had not been made.
    pub async fn of(database: &Database, user: Option<UserId>, withheld: &[i64]) -> sqlx::Result<Self> {
        let Some(user) = user else { return Ok(Self::default()) };
        let (epoch, mut progress) = stored(database, user).await?;
        // The stored state may have been derived for an instructor, and so hold such attempts.
        let is_usable = withheld.is_empty() || {
            let query = sqlx::query_scalar(
                "SELECT NOT EXISTS (SELECT 1 FROM members JOIN work ON member_id = members.id
                 WHERE user_id = ? AND tries > 0 AND question_id IN (SELECT value FROM json_each(?)))",
            );
            query.bind(user).bind(Json(withheld)).fetch_one(database.read()).await?
        };
        if !is_usable {
            progress = Self::default();
        }
        let (known, mut is_whole) = (progress.attempts, is_usable);
        for Row(attempt, at, exercise, concept, correct, score, question, first) in
            attempts_after(database, user, progress.last_attempt).await?
        {
            if question.is_some_and(|question| withheld.contains(&question)) {
                is_whole = false;
                continue;
            }
            let first_try = first.map(|(kind, first_try)| FirstTry {
                is_guessable: GUESSABLE_KINDS.contains(&kind.as_str()),
                ..first_try
            });
            progress.take(Evidence {
                attempt,
                at,
                exercise,
                concept: Concept::from_id(&concept),
                correct: correct > 0,
                score,
                first_try,
            });
        }
        if is_whole && progress.attempts - known >= WORTH_STORING {
            tokio::spawn(store(database.clone(), user, epoch, progress.clone()));
        }
        Ok(progress)
    }
}
