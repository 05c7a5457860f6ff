//! Loads an assignment's schedule, applies an event to it and stores the result, in one transaction.

use sqlx::SqliteConnection;

use super::{
    assignments::Assignment,
    sittings::{
        self, Sitting,
        schedule::{MemberEvent, Schedule, TimeEvent},
    },
    work::{self, events::WorkEvent},
};
use crate::{
    clock::{self, Time},
    database::Database,
    error::Result,
    ids::{AssignmentId, MemberId},
};

/// Applies an event within a transaction.
pub async fn apply(
    connection: &mut SqliteConnection,
    assignment: AssignmentId,
    event: TimeEvent,
    now: Time,
) -> Result<()> {
    let only = match &event {
        TimeEvent::Member(member, _) => Some(*member),
        _ => None,
    };
    let seen_until = event.seen_until(now);
    let before = sittings::store::schedule(connection, assignment, only).await?;
    let after = before.apply(event, now)?;
    sittings::store::store_schedule(connection, assignment, &before, &after).await?;
    close_what_was_seen(connection, &before, &after, seen_until).await?;
    // An outage must not be counted from before a sitting was reopened.
    Ok(note_alive(connection, now).await?)
}

async fn close_what_was_seen(
    connection: &mut SqliteConnection,
    before: &Schedule,
    after: &Schedule,
    now: Time,
) -> Result<()> {
    for sitting in after.reopened_since(before, now) {
        for work in work::store::of_sitting_in(connection, sitting).await? {
            let record = work.apply(sitting, WorkEvent::ReopenAfterResults, now)?;
            work::store::store_in(connection, sitting, &work, &record).await?;
        }
    }
    Ok(())
}

/// What an instructor does for the whole class.
pub async fn for_class(
    database: &Database,
    assignment: &Assignment,
    event: TimeEvent,
) -> Result<()> {
    let mut transaction = database.begin().await?;
    apply(&mut transaction, assignment.id, event, clock::now()).await?;
    Ok(transaction.commit().await?)
}

/// Stores that a learner has started or handed in. `sitting` is as it stands afterwards.
pub async fn for_learner(
    database: &Database,
    sitting: &Sitting,
    event: MemberEvent,
    now: Time,
) -> Result<()> {
    // Only a sitting that runs past the due time bears on when the results come out.
    if sitting.own_time.extended_to.is_none() {
        return Ok(sittings::store::store_start_and_hand_in(database, sitting).await?);
    }
    let mut transaction = database.begin().await?;
    let event = TimeEvent::Member(sitting.member_id, event);
    apply(&mut transaction, sitting.assignment_id, event, now).await?;
    Ok(transaction.commit().await?)
}

/// Results wait for a member's extensions only while they are in the class.
pub(super) async fn follow_member(
    connection: &mut SqliteConnection,
    member: MemberId,
) -> Result<()> {
    let extended: Vec<AssignmentId> = sqlx::query_scalar(
        "SELECT assignment_id FROM sittings WHERE member_id = ? AND extended_to IS NOT NULL",
    )
    .bind(member)
    .fetch_all(&mut *connection)
    .await?;
    for assignment in extended {
        apply(
            connection,
            assignment,
            TimeEvent::MembersChanged,
            clock::now(),
        )
        .await?;
    }
    Ok(())
}

async fn note_alive(connection: &mut SqliteConnection, now: Time) -> sqlx::Result<()> {
    sqlx::query("INSERT OR REPLACE INTO uptime (id, alive_at) VALUES (1, ?)")
        .bind(now)
        .execute(connection)
        .await?;
    Ok(())
}

/// The assignments with a time limit that somebody may have been sitting at this moment or since.
async fn timed_since(
    connection: &mut SqliteConnection,
    moment: Time,
    now: Time,
) -> sqlx::Result<Vec<AssignmentId>> {
    sqlx::query_scalar(
        "SELECT id FROM assignments
         WHERE published AND minutes IS NOT NULL AND opens_at <= ?2
             AND (due_at > ?1 OR id IN (SELECT assignment_id FROM sittings WHERE extended_to > ?1))",
    )
    .bind(moment)
    .bind(now)
    .fetch_all(connection)
    .await
}

/// When the server was last known to run: by its own note, or by the last answer that it stored.
async fn alive_at(connection: &mut SqliteConnection) -> sqlx::Result<Option<Time>> {
    sqlx::query_scalar(
        "SELECT max(alive_at, coalesce((SELECT created_at FROM attempts ORDER BY id DESC LIMIT 1), 0))
         FROM uptime",
    )
    .fetch_optional(connection)
    .await
}

/// Notes that the server is running. It writes only while an outage could cost somebody time.
pub async fn heartbeat(database: &Database) -> sqlx::Result<()> {
    let now = clock::now();
    let mut reader = database.reader().acquire().await?;
    let last = alive_at(&mut reader).await?.unwrap_or(now);
    if timed_since(&mut reader, last, now).await?.is_empty() {
        return Ok(());
    }
    note_alive(&mut *database.writer().acquire().await?, now).await
}

/// Gives the time since the server last ran back to the sittings that lost it. It comes before the
/// first request.
pub async fn give_back_downtime(database: &Database) -> Result<()> {
    let now = clock::now();
    let mut transaction = database.begin().await?;
    if let Some(since) = alive_at(&mut transaction).await? {
        for assignment in timed_since(&mut transaction, since, now).await? {
            apply(
                &mut transaction,
                assignment,
                TimeEvent::Outage { since },
                now,
            )
            .await?;
            let seconds = (now - since).as_secs();
            tracing::info!(%assignment, seconds, "running sittings got the downtime back");
        }
    }
    note_alive(&mut transaction, now).await?;
    Ok(transaction.commit().await?)
}
