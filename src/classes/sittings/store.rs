//! Loads and stores sittings. The `member_sittings` view joins their tables.

use serde::Serialize;
use sqlx::{SqliteConnection, SqliteExecutor, types::Json};

use super::{OwnTime, Sitting, schedule::Schedule};
use crate::{
    classes::assignments::Assignment,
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

/// An assignment's schedule: with all of its sittings, or with one member's and the extended ones.
pub async fn schedule(
    connection: &mut SqliteConnection,
    assignment: AssignmentId,
    only: Option<MemberId>,
) -> sqlx::Result<Schedule> {
    let Assignment {
        terms, class_time, ..
    } = sqlx::query_as("SELECT * FROM assignments WHERE id = ?")
        .bind(assignment)
        .fetch_one(&mut *connection)
        .await?;
    let sittings = sqlx::query_as(
        "SELECT * FROM member_sittings
         WHERE assignment_id = ?1 AND (?2 IS NULL OR member_id = ?2 OR extended_to IS NOT NULL)",
    )
    .bind(assignment)
    .bind(only)
    .fetch_all(connection)
    .await?;
    Ok(Schedule {
        terms,
        class_time,
        sittings,
    })
}

/// Stores the times that an event has changed.
pub async fn store_schedule(
    connection: &mut SqliteConnection,
    assignment: AssignmentId,
    before: &Schedule,
    after: &Schedule,
) -> sqlx::Result<()> {
    let pairs = before.sittings.iter().zip(&after.sittings);
    let changed: Vec<(MemberId, OwnTime)> = pairs
        .filter(|(was, is)| was.own_time != is.own_time)
        .map(|(_, is)| (is.member_id, is.own_time))
        .collect();
    sqlx::query(
        "UPDATE assignments SET due_at = ?2, minutes = ?3, paused_at = ?4, results_at = ?5 WHERE id = ?1;

         INSERT OR REPLACE INTO sittings (
             member_id, assignment_id, started_at, handed_in_at, extended_to, extra_seconds
         )
         SELECT value ->> 0, ?1, value ->> '$[1].started_at', value ->> '$[1].handed_in_at',
             value ->> '$[1].extended_to', value ->> '$[1].extra_seconds'
         FROM jsonb_each(?6)",
    )
    .bind(assignment)
    .bind(after.terms.due_at)
    .bind(after.terms.minutes)
    .bind(after.class_time.paused_at)
    .bind(after.class_time.results_at)
    .bind(Json(changed))
    .execute(connection)
    .await?;
    Ok(())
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
pub async fn store_start_and_hand_in(database: &Database, sitting: &Sitting) -> sqlx::Result<()> {
    let change = SetTimes {
        member: sitting.member_id,
        assignment: sitting.assignment_id,
        started_at: sitting.own_time.started_at,
        handed_in_at: sitting.own_time.handed_in_at,
    };
    database.write_batched(&change).await
}
