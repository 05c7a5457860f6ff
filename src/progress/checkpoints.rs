//! Derives progress from attempts, starting from a stored state where there is one. Answering writes nothing here.

use std::collections::HashSet;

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

/// An attempt's id, time, exercise, concept, verdict, score and kind; then its misconceptions and those that it refutes.
#[derive(Deserialize)]
struct Row(
    i64,
    i64,
    String,
    String,
    u8,
    f64,
    String,
    (Option<Vec<String>>, Option<Vec<String>>),
);

async fn stored(database: &Database, user: UserId) -> sqlx::Result<(i64, Progress)> {
    let row: Option<(i64, Option<String>)> =
        sqlx::query_as("SELECT epoch, state FROM progress WHERE user_id = ?")
            .bind(user)
            .fetch_optional(database.read())
            .await?;
    let (epoch, state) = row.unwrap_or_default();
    let state = state
        .and_then(|state| serde_json::from_str::<(u32, Progress)>(&state).ok())
        .filter(|(version, _)| *version == VERSION);
    Ok((
        epoch,
        state.map(|(_, progress)| progress).unwrap_or_default(),
    ))
}

/// In order, with the ids of those that are first tries.
async fn attempts_after(
    database: &Database,
    user: UserId,
    after: i64,
) -> sqlx::Result<(Vec<Row>, HashSet<i64>)> {
    let query = sqlx::query_scalar(
        "SELECT json_group_array(json_array(id, created_at, exercise_id, concept, correct, score, kind, json_extract(feedback, '$.misconceptions', '$.refuted')))
         FROM attempts INDEXED BY attempts_by_user WHERE user_id = ? AND id > ?",
    );
    let Json(mut rows): Json<Vec<Row>> = query
        .bind(user)
        .bind(after)
        .fetch_one(database.read())
        .await?;
    rows.sort_unstable_by_key(|row| row.0);
    let mut seen: HashSet<String> = HashSet::new();
    if after > 0 && !rows.is_empty() {
        let query = sqlx::query_scalar(
            "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM attempts WHERE user_id = ? AND exercise_id = value AND attempts.id <= ?)",
        );
        let exercises: HashSet<&String> = rows.iter().map(|row| &row.2).collect();
        seen.extend(
            query
                .bind(Json(exercises))
                .bind(user)
                .bind(after)
                .fetch_all(database.read())
                .await?,
        );
    }
    let firsts = rows
        .iter()
        .filter(|row| seen.insert(row.2.clone()))
        .map(|row| row.0)
        .collect();
    Ok((rows, firsts))
}

async fn store(database: Database, user: UserId, epoch: i64, progress: Progress) {
    let sql = "INSERT INTO progress SELECT value ->> 0, value ->> 1, value ->> 2 FROM jsonb_each(?) WHERE true
               ON CONFLICT DO UPDATE SET state = excluded.state WHERE epoch = excluded.epoch";
    let state = serde_json::to_string(&(VERSION, progress)).ok();
    if let Err(error) = database
        .write_batched(sql, json!([user, epoch, state]))
        .await
    {
        tracing::warn!(%error, "derived progress was not stored");
    }
}

/// What a learner may not yet know their result in.
#[derive(Default)]
pub struct Withheld {
    pub exercises: HashSet<String>,
    /// They have answered one of them in its assignment.
    pub has_answers: bool,
}

impl Progress {
    /// Attempts at withheld exercises are left out, as if they had not been made.
    pub async fn of(
        database: &Database,
        user: Option<UserId>,
        withheld: &Withheld,
    ) -> sqlx::Result<Self> {
        let Some(user) = user else {
            return Ok(Self::default());
        };
        let (epoch, mut progress) = stored(database, user).await?;
        // The stored state may have been derived earlier, or for an instructor, and so hold such attempts.
        let is_usable = !withheld.has_answers
            && !withheld
                .exercises
                .iter()
                .any(|id| progress.exercises.contains_key(id));
        if !is_usable {
            progress = Self::default();
        }
        let (known, mut is_whole) = (progress.attempts, is_usable);
        let (rows, firsts) = attempts_after(database, user, progress.last_attempt).await?;
        for Row(attempt, at, exercise, concept, correct, score, kind, (misconceptions, refuted)) in
            rows
        {
            if withheld.exercises.contains(&exercise) {
                is_whole = false;
                continue;
            }
            let first_try = firsts.contains(&attempt).then(|| FirstTry {
                is_guessable: GUESSABLE_KINDS.contains(&kind.as_str()),
                misconceptions: misconceptions.unwrap_or_default(),
                refuted: refuted.unwrap_or_default(),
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
