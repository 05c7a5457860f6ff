//! The answers given in a lecture room.

use serde::Serialize;

use super::{Room, Stage};
use crate::{
    accounts::sessions::Token,
    database::{BatchedWrite, Database},
    error::{Conflict, Forbidden, Result, require},
    grading::Response,
};

const MOST_VOTES: i64 = 2_000;

#[derive(sqlx::FromRow)]
pub struct Vote {
    #[sqlx(json)]
    pub response: Response,
    pub correct: bool,
}

#[derive(Serialize)]
struct CastVote<'a> {
    room: &'a str,
    voter: String,
    response: &'a Response,
    correct: bool,
}

impl BatchedWrite for CastVote<'_> {
    const SQL: &'static str = "
        INSERT OR REPLACE INTO votes (room_code, voter, response, correct)
        SELECT value ->> 'room', value ->> 'voter', value -> 'response', value ->> 'correct'
        FROM jsonb_each(?)";
}

/// What tells a browser from the others in one room, and links it to no account or other room.
fn voter(room: &Room, browser: &Token) -> String {
    hex::encode(&browser.derive(&format!("alias {}", room.code))[..12])
}

/// Stores a vote. It replaces the same browser's earlier one.
pub async fn cast(database: &Database, room: &Room, browser: &Token, vote: &Vote) -> Result<()> {
    require(room.stage == Stage::Asking, Forbidden::VotingClosed)?;
    require(room.votes < MOST_VOTES, Conflict::RoomFull)?;
    let change = CastVote {
        room: &room.code,
        voter: voter(room, browser),
        response: &vote.response,
        correct: vote.correct,
    };
    Ok(database.write_batched(&change).await?)
}

pub async fn of_browser(
    database: &Database,
    room: &Room,
    browser: &Token,
) -> sqlx::Result<Option<Vote>> {
    sqlx::query_as("SELECT response, correct FROM votes WHERE room_code = ? AND voter = ?")
        .bind(&room.code)
        .bind(voter(room, browser))
        .fetch_optional(database.reader())
        .await
}

pub async fn all(database: &Database, room: &Room) -> sqlx::Result<Vec<Vote>> {
    sqlx::query_as("SELECT response, correct FROM votes WHERE room_code = ?")
        .bind(&room.code)
        .fetch_all(database.reader())
        .await
}
