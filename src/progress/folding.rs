//! Reads a learner's attempts and folds them into their progress.
//!
//! It starts from a stored checkpoint where there is one. Answering writes nothing here.

use std::collections::HashSet;

use serde::Deserialize;
use sqlx::types::Json;

use super::{Evidence, FirstTry, Progress, checkpoints};
use crate::{
    clock::Time,
    course::KindName,
    database::Database,
    engine::teaching::Concept,
    grading::Scope,
    ids::{AttemptId, ExerciseId, MemberId, UserId},
};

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
    member: Option<MemberId>,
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
            in_assignment: self.member.is_some(),
            first_try: is_first_try.then(|| FirstTry {
                is_guessable: self.kind.is_guessable(),
                misconceptions: self.feedback.misconceptions.unwrap_or_default(),
                refuted: self.feedback.refuted.unwrap_or_default(),
            }),
        }
    }
}

/// A learner's progress as they see it. Attempts at withheld exercises are left out, as if never made.
pub async fn progress_of(
    database: &Database,
    user: UserId,
    withheld: &Withheld,
) -> sqlx::Result<Progress> {
    fold(database, user, &Scope::Everything, withheld).await
}

/// A learner's progress as an instructor sees it. Attempts outside the scope are left out, as if
/// never made.
pub async fn progress_within(
    database: &Database,
    user: UserId,
    scope: &Scope,
) -> sqlx::Result<Progress> {
    fold(database, user, scope, &Withheld::default()).await
}

async fn fold(
    database: &Database,
    user: UserId,
    scope: &Scope,
    withheld: &Withheld,
) -> sqlx::Result<Progress> {
    let (mut progress, slot) = checkpoints::load(database, user, scope).await?;
    // A checkpoint that was made earlier, or for an admin, may hold withheld attempts.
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
    for evidence in evidence_after(database, user, scope, progress.last_attempt).await? {
        if withheld.exercises.contains(&evidence.exercise) {
            is_whole = false;
        } else {
            progress.take(evidence);
        }
    }
    if is_whole && progress.attempts - attempts_at_checkpoint >= WORTH_STORING {
        tokio::spawn(slot.store(database.clone(), progress.clone()));
    }
    Ok(progress)
}

/// What the attempts after a given one tell, oldest first.
async fn evidence_after(
    database: &Database,
    user: UserId,
    scope: &Scope,
    after: Option<AttemptId>,
) -> sqlx::Result<Vec<Evidence>> {
    // One row for all, since a row costs far more to fetch than a value in it.
    let Json(mut rows): Json<Vec<AttemptRow>> = sqlx::query_scalar(
        "SELECT json_group_array(json_array(
             id, created_at, exercise_id, concept, correct, score, kind, member_id,
             json_extract(feedback, '$.misconceptions', '$.refuted')
         ))
         FROM attempts INDEXED BY attempts_by_user WHERE user_id = ?1 AND id > coalesce(?2, 0)
             AND (?3 IS NULL OR member_id IS NULL OR member_id IN (SELECT value FROM json_each(?3)))",
    )
    .bind(user)
    .bind(after)
    .bind(scope.members())
    .fetch_one(database.reader())
    .await?;
    rows.sort_unstable_by_key(|row| row.id);
    let mut tried = match after {
        Some(after) if !rows.is_empty() => tried_by(database, user, scope, after, &rows).await?,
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
    scope: &Scope,
    earlier: AttemptId,
    rows: &[AttemptRow],
) -> sqlx::Result<HashSet<ExerciseId>> {
    let exercises: HashSet<&ExerciseId> = rows.iter().map(|row| &row.exercise).collect();
    let tried = sqlx::query_scalar(
        "SELECT value FROM json_each(?1) AS exercise
         WHERE EXISTS (
             SELECT 1 FROM attempts WHERE user_id = ?2 AND exercise_id = exercise.value AND attempts.id <= ?3
                 AND (?4 IS NULL OR member_id IS NULL OR member_id IN (SELECT value FROM json_each(?4)))
         )",
    )
    .bind(Json(exercises))
    .bind(user)
    .bind(earlier)
    .bind(scope.members())
    .fetch_all(database.reader())
    .await?;
    Ok(tried.into_iter().collect())
}
