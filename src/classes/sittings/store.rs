//! Loads and stores sittings. The `member_sittings` view joins their tables.

use serde::Serialize;
use sqlx::{SqliteConnection, SqliteExecutor};

use super::Sitting;
use crate::{
    clock::Time,
    database::{BatchedRead, BatchedWrite, Database},
    error::{Result, Unknown},
    ids::{AssignmentId, MemberId, UserId},
};

#[derive(Serialize)]
struct FindSitting {
    user: UserId,
    assignment: AssignmentId,
}

impl BatchedRead for FindSitting {
    const SQL: &str = "
        SELECT caller.key, sitting.* FROM jsonb_each(?) AS caller
        CROSS JOIN member_sittings AS sitting
            ON user_id = caller.value ->> 'user' AND assignment_id = caller.value ->> 'assignment'
        WHERE NOT removed";
    type Row = Sitting;
}

/// A learner's sitting. Only a member of the class finds it.
pub async fn find(database: &Database, user: UserId, assignment: AssignmentId) -> Result<Sitting> {
    let mut found = database
        .read_batched(&FindSitting { user, assignment })
        .await?;
    Ok(found.pop().ok_or(Unknown::NotFound)?)
}

#[derive(Serialize)]
struct ListSittings {
    user: UserId,
}

impl BatchedRead for ListSittings {
    const SQL: &str = "
        SELECT caller.key, sitting.* FROM jsonb_each(?) AS caller
        CROSS JOIN member_sittings AS sitting ON user_id = caller.value ->> 'user'";
    type Row = Sitting;
}

/// All of a learner's sittings by due time, also those of classes that have removed them.
pub async fn of_user(database: &Database, user: UserId) -> sqlx::Result<Vec<Sitting>> {
    let mut sittings = database.read_batched(&ListSittings { user }).await?;
    sittings.sort_by_key(|sitting| (sitting.due_at(), sitting.assignment_id));
    Ok(sittings)
}

pub async fn of_member(
    executor: impl SqliteExecutor<'_>,
    member: MemberId,
    assignment: AssignmentId,
) -> Result<Sitting> {
    let sitting = sqlx::query_as(
        "SELECT * FROM member_sittings WHERE member_id = ? AND assignment_id = ? AND NOT removed",
    )
    .bind(member)
    .bind(assignment)
    .fetch_optional(executor)
    .await?;
    Ok(sitting.ok_or(Unknown::NotFound)?)
}

pub async fn of_assignment(
    connection: &mut SqliteConnection,
    assignment: AssignmentId,
) -> sqlx::Result<Vec<Sitting>> {
    sqlx::query_as("SELECT * FROM member_sittings WHERE assignment_id = ?")
        .bind(assignment)
        .fetch_all(connection)
        .await
}

/// Sets the times that are given, unless the sitting already has them.
#[derive(Serialize)]
struct SetTimes {
    member: MemberId,
    assignment: AssignmentId,
    started_at: Option<Time>,
    handed_in_at: Option<Time>,
}

impl BatchedWrite for SetTimes {
    const SQL: &str = "
        INSERT INTO sittings (member_id, assignment_id, started_at, handed_in_at)
        SELECT value ->> 'member', value ->> 'assignment', value ->> 'started_at', value ->> 'handed_in_at'
        FROM jsonb_each(?) WHERE true
        ON CONFLICT DO UPDATE SET
            started_at = coalesce(started_at, excluded.started_at),
            handed_in_at = coalesce(handed_in_at, excluded.handed_in_at)";
}

/// Stores when a sitting was started and handed in. Each is set once.
pub async fn store_times(database: &Database, sitting: &Sitting) -> sqlx::Result<()> {
    let change = SetTimes {
        member: sitting.member_id,
        assignment: sitting.assignment_id,
        started_at: sitting.started_at,
        handed_in_at: sitting.handed_in_at,
    };
    database.write_batched(&change).await
}

/// Stores a sitting's extension, and whether it is still handed in.
pub async fn store_extension(
    connection: &mut SqliteConnection,
    sitting: &Sitting,
) -> sqlx::Result<()> {
    sqlx::query(
        "INSERT INTO sittings (member_id, assignment_id, extended_to, extra_minutes, handed_in_at)
         VALUES (?1, ?2, ?3, ?4, ?5)
         ON CONFLICT DO UPDATE SET extended_to = ?3, extra_minutes = ?4, handed_in_at = ?5",
    )
    .bind(sitting.member_id)
    .bind(sitting.assignment_id)
    .bind(sitting.extension.until)
    .bind(sitting.extension.extra_minutes)
    .bind(sitting.handed_in_at)
    .execute(connection)
    .await?;
    Ok(())
}
