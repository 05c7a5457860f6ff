//! Stored results of the fold, which only save time.
//!
//! A learner has one of all their attempts, and one for each scope that an instructor has asked for.

use serde::Serialize;

use super::Progress;
use crate::{
    database::{BatchedWrite, Database},
    grading::Scope,
    ids::UserId,
};

/// Raise it with any change to the fold, so that checkpoints are derived again.
const VERSION: u32 = 3;

/// Where one checkpoint is stored.
#[derive(Serialize)]
pub struct Slot {
    user: UserId,
    /// The scope's members, or `None` for all attempts.
    members: Option<String>,
    /// Raised when earlier attempts change, so that progress derived before that is not stored.
    epoch: i64,
}

#[derive(Serialize)]
struct StoreCheckpoint {
    #[serde(flatten)]
    slot: Slot,
    state: (u32, Progress),
}

impl BatchedWrite for StoreCheckpoint {
    const SQL: &str = "
        INSERT INTO progress (user_id, epoch, state)
        SELECT value ->> 'user', value ->> 'epoch', value -> 'state' FROM jsonb_each(?1)
        WHERE value ->> 'members' IS NULL
        ON CONFLICT DO UPDATE SET state = excluded.state WHERE epoch = excluded.epoch;

        INSERT OR REPLACE INTO scoped_progress (user_id, members, state)
        SELECT value ->> 'user', value ->> 'members', value -> 'state' FROM jsonb_each(?1)
        WHERE value ->> 'members' IS NOT NULL
            AND value ->> 'epoch' = coalesce((SELECT epoch FROM progress WHERE user_id = value ->> 'user'), 0)";
}

/// The same text for the same members, in whatever order they were found.
fn name_of(scope: &Scope) -> Option<String> {
    let mut members = scope.members()?.to_vec();
    members.sort_unstable();
    Some(serde_json::to_string(&members).expect("ids are plain data"))
}

/// Progress as it stood after some attempt, or before the first, and where to store a later one.
pub async fn load(
    database: &Database,
    user: UserId,
    scope: &Scope,
) -> sqlx::Result<(Progress, Slot)> {
    let members = name_of(scope);
    let (epoch, state): (i64, Option<String>) = sqlx::query_as(
        "SELECT coalesce((SELECT epoch FROM progress WHERE user_id = ?1), 0),
             iif(
                 ?2 IS NULL,
                 (SELECT state FROM progress WHERE user_id = ?1),
                 (SELECT state FROM scoped_progress WHERE user_id = ?1 AND members = ?2)
             )",
    )
    .bind(user)
    .bind(&members)
    .fetch_one(database.reader())
    .await?;
    let progress = match serde_json::from_str(&state.unwrap_or_default()) {
        Ok((VERSION, progress)) => progress,
        _ => Progress::default(),
    };
    let slot = Slot {
        user,
        members,
        epoch,
    };
    Ok((progress, slot))
}

impl Slot {
    pub async fn store(self, database: Database, progress: Progress) {
        let change = StoreCheckpoint {
            slot: self,
            state: (VERSION, progress),
        };
        if let Err(error) = database.write_batched(&change).await {
            tracing::warn!(%error, "derived progress was not stored");
        }
    }
}
