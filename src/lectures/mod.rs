//! Lecture rooms: an exercise on a screen, which anyone with the room's code can answer.
//!
//! Votes are anonymous, and are kept for a day.

pub mod votes;

use serde::{Deserialize, Serialize};

use crate::{
    accounts::User,
    clock, codes,
    database::Database,
    error::{Result, Unknown},
    ids::{RevisionId, UserId},
};

pub const CODE_LENGTH: usize = 6;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum Stage {
    Asking,
    /// The room's answers are on the screen, without saying which are right.
    Tally,
    Answer,
}

#[derive(sqlx::FromRow)]
pub struct Room {
    pub code: String,
    host_id: UserId,
    pub revision_id: RevisionId,
    pub stage: Stage,
    pub votes: i64,
}

/// Opens a room, and returns its code.
pub async fn open(database: &Database, host: UserId, revision: RevisionId) -> sqlx::Result<String> {
    let code = codes::random(CODE_LENGTH);
    sqlx::query("INSERT INTO rooms (code, host_id, revision_id, created_at) VALUES (?, ?, ?, ?)")
        .bind(&code)
        .bind(host)
        .bind(revision)
        .bind(clock::now())
        .execute(database.writer())
        .await?;
    Ok(code)
}

impl Room {
    async fn with_code(database: &Database, typed: &str) -> sqlx::Result<Option<Self>> {
        sqlx::query_as(
            "SELECT code, host_id, revision_id, stage, (SELECT count(*) FROM votes WHERE room_code = code) AS votes
             FROM rooms WHERE code = ?",
        )
        .bind(codes::read(typed))
        .fetch_optional(database.reader())
        .await
    }

    /// The room whose code a listener has typed.
    pub async fn find(database: &Database, typed: &str) -> Result<Self> {
        Ok(Self::with_code(database, typed)
            .await?
            .ok_or(Unknown::WrongRoomCode)?)
    }

    /// A room that this user may run.
    pub async fn hosted(database: &Database, user: &User, code: &str) -> Result<Self> {
        let room = Self::with_code(database, code).await?;
        let room = room.filter(|room| user.may_change(Some(room.host_id)));
        Ok(room.ok_or(Unknown::NotFound)?)
    }

    pub async fn set_stage(&self, database: &Database, stage: Stage) -> sqlx::Result<()> {
        sqlx::query("UPDATE rooms SET stage = ? WHERE code = ?")
            .bind(stage)
            .bind(&self.code)
            .execute(database.writer())
            .await?;
        Ok(())
    }
}
