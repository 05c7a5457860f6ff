//! An exercise on a lecture room's screen, which anyone with its code can answer. Votes are anonymous and kept for a day.

use serde::{Deserialize, Serialize};
use serde_json::json;
use sqlx::types::Json;

use crate::{
    accounts::UserId,
    codes,
    database::Database,
    error::{Error, Result, require},
    grading::Response,
};

pub const CODE_LENGTH: usize = 6;
const MOST_VOTES: i64 = 2_000;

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
    pub host_id: UserId,
    pub revision_id: i64,
    pub stage: Stage,
    pub votes: i64,
}

#[derive(sqlx::FromRow)]
pub struct Vote {
    pub response: Json<Response>,
    pub correct: bool,
}

/// Returns its code.
pub async fn open(database: &Database, host: UserId, revision: i64) -> sqlx::Result<String> {
    let code = codes::random(CODE_LENGTH);
    let insert = sqlx::query("INSERT INTO rooms (code, host_id, revision_id) VALUES (?, ?, ?)");
    insert
        .bind(&code)
        .bind(host)
        .bind(revision)
        .execute(database.writer())
        .await
        .map(|_| code)
}

impl Room {
    pub async fn find(database: &Database, code: &str) -> Result<Self> {
        let query = sqlx::query_as(
            "SELECT *, (SELECT count(*) FROM votes WHERE room_code = code) AS votes FROM rooms WHERE code = ?",
        );
        query
            .bind(codes::read(code))
            .fetch_optional(database.read())
            .await?
            .ok_or(Error::Invalid("wrong-room-code"))
    }

    pub async fn set_stage(&self, database: &Database, stage: Stage) -> sqlx::Result<()> {
        sqlx::query("UPDATE rooms SET stage = ? WHERE code = ?")
            .bind(stage)
            .bind(&self.code)
            .execute(database.writer())
            .await
            .map(drop)
    }

    /// A later vote from the same browser replaces its earlier one.
    pub async fn vote(
        &self,
        database: &Database,
        voter: &str,
        response: &Response,
        correct: bool,
    ) -> Result<()> {
        require(
            self.stage == Stage::Asking,
            Error::Forbidden("voting-closed"),
        )?;
        require(self.votes < MOST_VOTES, Error::Conflict("room-full"))?;
        let sql = "INSERT OR REPLACE INTO votes SELECT value ->> 0, value ->> 1, value -> 2, value ->> 3 FROM jsonb_each(?)";
        database
            .write_batched(sql, json!([self.code, voter, response, correct]))
            .await?;
        Ok(())
    }

    pub async fn vote_of(&self, database: &Database, voter: &str) -> sqlx::Result<Option<Vote>> {
        let query =
            sqlx::query_as("SELECT response, correct FROM votes WHERE room_code = ? AND voter = ?");
        query
            .bind(&self.code)
            .bind(voter)
            .fetch_optional(database.read())
            .await
    }

    pub async fn all_votes(&self, database: &Database) -> sqlx::Result<Vec<Vote>> {
        sqlx::query_as("SELECT response, correct FROM votes WHERE room_code = ?")
            .bind(&self.code)
            .fetch_all(database.read())
            .await
    }
}
