//! What the server does by the clock.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep};

use crate::{
    answering::{deadlines, preparing},
    classes::rescheduling,
    clock::{self, Time},
    course::catalog::Catalog,
    database::{Database, backups},
    practice,
    site::Site,
};

const TWICE_A_SECOND: Duration = Duration::from_millis(500);
const OFTEN: Duration = Duration::from_secs(3);
const NOW_AND_THEN: Duration = Duration::from_secs(15);
const EVERY_MINUTE: Duration = Duration::from_secs(60);
const HOURLY: Duration = Duration::from_secs(60 * 60);
/// A server that was restarted in the middle of an exam has better things to do at first.
const FIRST_SWEEP: Duration = Duration::from_secs(10 * 60);
/// The first requests after a start come before the work on keys.
const FIRST_KEY_CHECK: Duration = Duration::from_secs(2);
const KEY_CHECK_RETRY: Duration = Duration::from_secs(10);
const KEY_CHECK_PERIOD: Duration = Duration::from_secs(10 * 60);

/// Runs every chore at its own pace. Never returns.
pub async fn run(site: &Site) {
    let database = &site.database;
    let load_course = async || Ok(site.refresh_catalog().await?);
    let mark_past_due = async || Ok(deadlines::mark_past_due(site).await?);
    let mark_overdue = async || Ok(deadlines::mark_all_overdue(site).await?);
    let note_alive = async || Ok(rescheduling::heartbeat(database).await?);
    let make_variants = async || Ok(preparing::make_variants(site).await?);
    let forget_rates = async || {
        site.limits.forget_idle();
        Ok(())
    };
    let delete_expired = async || Ok(sweep(database, clock::now()).await?);
    let back_up = async || backups::daily(database.folder()).await;
    tokio::join!(
        every(OFTEN, OFTEN, "loading the course", load_course),
        every(
            Duration::ZERO,
            TWICE_A_SECOND,
            "marking work that is due",
            mark_past_due
        ),
        every(
            Duration::ZERO,
            NOW_AND_THEN,
            "marking work whose time is up",
            mark_overdue
        ),
        every(OFTEN, OFTEN, "noting that the server runs", note_alive),
        every(OFTEN, OFTEN, "making variants", make_variants),
        every(EVERY_MINUTE, EVERY_MINUTE, "forgetting rates", forget_rates),
        every(
            FIRST_SWEEP,
            HOURLY,
            "deleting what has expired",
            delete_expired
        ),
        every(FIRST_SWEEP, HOURLY, "the daily backup", back_up),
        check_keys(site),
        site.grader.keep_explaining(),
    );
}

/// Comes back soon to the keys that a busy moment has put off, and at once to a doubtful one, which
/// marks answers meanwhile.
async fn check_keys(site: &Site) {
    sleep(FIRST_KEY_CHECK).await;
    loop {
        let catalog = Arc::downgrade(&site.catalog.current());
        let pause = match site.grader.check_keys().await {
            Ok(0) => KEY_CHECK_PERIOD,
            Ok(_) => KEY_CHECK_RETRY,
            Err(error) => {
                tracing::error!(%error, "checking answer keys failed, and will be tried again");
                KEY_CHECK_RETRY
            }
        };
        tokio::select! {
            () = sleep(pause) => {}
            () = site.grader.unchecked_key_stored() => {}
            // Publishing stores keys too, and an import may do so from another process.
            () = course_changed(site, &catalog) => {}
        }
    }
}

async fn course_changed(site: &Site, seen: &Weak<Catalog>) {
    while seen.ptr_eq(&Arc::downgrade(&site.catalog.current())) {
        sleep(TWICE_A_SECOND).await;
    }
}

async fn every(
    first: Duration,
    period: Duration,
    name: &str,
    chore: impl AsyncFn() -> anyhow::Result<()>,
) {
    let mut ticks = interval_at(Instant::now() + first, period);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        ticks.tick().await;
        if let Err(error) = chore().await {
            tracing::error!(
                error = format!("{error:#}"),
                "{name} failed, and will be tried again"
            );
        }
    }
}

/// Deletes what has expired. A guest goes with their last session.
pub async fn sweep(database: &Database, now: Time) -> sqlx::Result<()> {
    let sessions = "
        DELETE FROM sessions
        WHERE token_hash IN (SELECT token_hash FROM sessions WHERE expires_at <= ? LIMIT 500)";
    let guests = "
        DELETE FROM users WHERE id IN (
            SELECT id FROM users
            WHERE login_key IS NULL AND NOT EXISTS (SELECT 1 FROM sessions WHERE user_id = users.id AND expires_at > ?)
            LIMIT 50
        )";
    let codes = "DELETE FROM one_time_codes WHERE expires_at <= ?";
    let rooms = "DELETE FROM rooms WHERE created_at < ?";
    let quizzes =
        "DELETE FROM quizzes WHERE id IN (SELECT id FROM quizzes WHERE ends_at < ? LIMIT 500)";
    let programs = "
        DELETE FROM playground_programs
        WHERE id IN (SELECT id FROM playground_programs WHERE shared = 0 AND run_at < ? LIMIT 500)";
    let shared_programs = "
        DELETE FROM playground_programs
        WHERE id IN (SELECT id FROM playground_programs WHERE shared = 1 AND run_at < ? LIMIT 500)";

    delete_until(database, sessions, now).await?;
    delete_until(database, guests, now).await?;
    delete_until(database, codes, now).await?;
    delete_until(database, rooms, now - clock::DAY).await?;
    delete_until(database, quizzes, now - clock::days(30)).await?;
    delete_until(database, programs, now - clock::DAY).await?;
    delete_until(database, shared_programs, now - clock::days(2 * 365 + 1)).await?;
    practice::forget_unused(database, now).await
}

/// Repeats a statement until it deletes nothing. Answers wait while rows are deleted, so each
/// statement takes only a few.
async fn delete_until(database: &Database, sql: &'static str, cutoff: Time) -> sqlx::Result<()> {
    loop {
        let deleted = sqlx::query(sql)
            .bind(cutoff)
            .execute(database.writer())
            .await?;
        if deleted.rows_affected() == 0 {
            return Ok(());
        }
    }
}
