//! Reads a learner's attempts and folds them into their progress.
//!
//! It starts from a stored checkpoint where there is one. Answering writes nothing here.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use super::{Evidence, FirstTry, Progress};
use crate::{
    clock::Time,
    course::KindName,
    database::{BatchedWrite, Database},
    engine::teaching::Concept,
    ids::{AttemptId, ExerciseId, UserId},
};

/// Raise it with any change to the fold, so that checkpoints are derived again.
const VERSION: u32 = 2;
/// Fewer new attempts are quicker to read again than to store.
const WORTH_STORING: u32 = 20;

/// The exercises in which a learner may not yet know their results.
#[derive(Default)]
pub struct Withheld {
    pub exercises: HashSet<ExerciseId>,
    /// Whether they have answered one of them in its assignment.
    pub has_answers: bool,
}

/// One attempt, read from a JSON array of these fields in this order.
#[derive(Deserialize)]
struct AttemptRow {
    id: AttemptId,
    created_at: Time,
    exercise: ExerciseId,
    concept: String,
    correct: u8,
    score: f64,
    kind: KindName,
    feedback: FeedbackRow,
}

#[derive(Deserialize)]
struct FeedbackRow {
    misconceptions: Option<Vec<String>>,
    refuted: Option<Vec<String>>,
}

impl AttemptRow {
    fn into_evidence(self, is_first_try: bool) -> Evidence {
        Evidence {
            attempt: self.id,
            at: self.created_at,
            exercise: self.exercise,
            concept: Concept::from_id(&self.concept),
            correct: self.correct > 0,
            score: self.score,
            first_try: is_first_try.then(|| FirstTry {
                is_guessable: self.kind.is_guessable(),
                misconceptions: self.feedback.misconceptions.unwrap_or_default(),
                refuted: self.feedback.refuted.unwrap_or_default(),
            }),
        }
    }
}

/// Progress as it stood after some attempt.
#[derive(Default)]
struct Checkpoint {
    /// Raised when earlier attempts change, so that progress derived before that is not stored.
    epoch: i64,
    progress: Progress,
}

#[derive(Serialize)]
struct StoreCheckpoint {
    user: UserId,
    epoch: i64,
    state: (u32, Progress),
}

impl BatchedWrite for StoreCheckpoint {
    const SQL: &str = "
        INSERT INTO progress (user_id, epoch, state)
        SELECT value ->> 'user', value ->> 'epoch', value -> 'state' FROM jsonb_each(?) WHERE true
        ON CONFLICT DO UPDATE SET state = excluded.state WHERE epoch = excluded.epoch";
}

/// A learner's progress. Attempts at withheld exercises are left out, as if never made.
pub async fn progress_of(
    database: &Database,
    user: UserId,
    withheld: &Withheld,
) -> sqlx::Result<Progress> {
    let Checkpoint {
        epoch,
        mut progress,
    } = checkpoint(database, user).await?;
    // A checkpoint that was made earlier, or for an instructor, may hold withheld attempts.
    let may_leak = withheld.has_answers
        || withheld
            .exercises
            .iter()
            .any(|id| progress.exercises.contains_key(id));
    if may_leak {
        progress = Progress::default();
    }
    let attempts_at_checkpoint = progress.attempts;
    let mut is_whole = !may_leak;
    for evidence in evidence_after(database, user, progress.last_attempt).await? {
        if withheld.exercises.contains(&evidence.exercise) {
            is_whole = false;
        } else {
            progress.take(evidence);
        }
    }
    if is_whole && progress.attempts - attempts_at_checkpoint >= WORTH_STORING {
        let change = StoreCheckpoint {
            user,
            epoch,
            state: (VERSION, progress.clone()),
        };
        tokio::spawn(store(database.clone(), change));
    }
    Ok(progress)
}

async fn checkpoint(database: &Database, user: UserId) -> sqlx::Result<Checkpoint> {
    let row: Option<(i64, Option<String>)> =
        sqlx::query_as("SELECT epoch, state FROM progress WHERE user_id = ?")
            .bind(user)
            .fetch_optional(database.reader())
            .await?;
    let (epoch, state) = row.unwrap_or_default();
    let progress = match serde_json::from_str(&state.unwrap_or_default()) {
        Ok((VERSION, progress)) => progress,
        _ => Progress::default(),
    };
    Ok(Checkpoint { epoch, progress })
}

async fn store(database: Database, change: StoreCheckpoint) {
    if let Err(error) = database.write_batched(&change).await {
        tracing::warn!(%error, "derived progress was not stored");
    }
}

/// What the attempts after a given one tell, oldest first.
async fn evidence_after(
    database: &Database,
    user: UserId,
    after: Option<AttemptId>,
) -> sqlx::Result<Vec<Evidence>> {
    // One row for all, since a row costs far more to fetch than a value in it.
    let Json(mut rows): Json<Vec<AttemptRow>> = sqlx::query_scalar(
        "SELECT json_group_array(json_array(
             id, created_at, exercise_id, concept, correct, score, kind,
             json_extract(feedback, '$.misconceptions', '$.refuted')
         ))
         FROM attempts INDEXED BY attempts_by_user WHERE user_id = ? AND id > coalesce(?, 0)",
    )
    .bind(user)
    .bind(after)
    .fetch_one(database.reader())
    .await?;
    rows.sort_unstable_by_key(|row| row.id);
    let mut tried = match after {
        Some(after) if !rows.is_empty() => tried_by(database, user, after, &rows).await?,
        _ => HashSet::new(),
    };
    let evidence = |row: AttemptRow| {
        let is_first_try = tried.insert(row.exercise.clone());
        row.into_evidence(is_first_try)
    };
    Ok(rows.into_iter().map(evidence).collect())
}

/// Which of these attempts' exercises the learner had tried by an earlier attempt.
async fn tried_by(
    database: &Database,
    user: UserId,
    earlier: AttemptId,
    rows: &[AttemptRow],
) -> sqlx::Result<HashSet<ExerciseId>> {
    let exercises: HashSet<&ExerciseId> = rows.iter().map(|row| &row.exercise).collect();
    let tried = sqlx::query_scalar(
        "SELECT value FROM json_each(?)
         WHERE EXISTS (SELECT 1 FROM attempts WHERE user_id = ? AND exercise_id = value AND attempts.id <= ?)",
    )
    .bind(Json(exercises))
    .bind(user)
    .bind(earlier)
    .fetch_all(database.reader())
    .await?;
    Ok(tried.into_iter().collect())
}
