//! What the server does by the clock.

use std::time::Duration;

use tokio::time::{Instant, MissedTickBehavior, interval_at};

use crate::{
    classes::answering::{self, Scope},
    course::store::LiveCatalog,
    database::{Database, backups},
    grading::Grader,
};

const OFTEN: Duration = Duration::from_secs(3);
const SELDOM: Duration = Duration::from_secs(60 * 60);
/// A server that was restarted in the middle of an exam has better things to do at first.
const FIRST_SWEEP: Duration = Duration::from_secs(10 * 60);
/// Answers wait while rows are deleted, so they go a few at a time.
const SWEEPS: [&str; 7] = [
    "DELETE FROM sessions WHERE token_hash IN (SELECT token_hash FROM sessions WHERE expires_at <= unixepoch() LIMIT 500)",
    "DELETE FROM users WHERE id IN (SELECT id FROM users WHERE login_key IS NULL AND id NOT IN (SELECT user_id FROM sessions) LIMIT 50)",
    "DELETE FROM passes WHERE expires_at <= unixepoch()",
    "DELETE FROM rooms WHERE created_at < unixepoch('now', '-1 day')",
    "DELETE FROM quizzes WHERE id IN (SELECT id FROM quizzes WHERE ends_at < unixepoch('now', '-30 days') LIMIT 500)",
    "DELETE FROM playground_programs WHERE id IN (SELECT id FROM playground_programs WHERE shared = 0 AND run_at < unixepoch('now', '-1 day') LIMIT 500)",
    "DELETE FROM playground_programs WHERE id IN (SELECT id FROM playground_programs WHERE shared = 1 AND run_at < unixepoch('now', '-2 years') LIMIT 500)",
];

/// Deletes what has expired. A guest goes with their last session.
pub async fn sweep(database: &Database) -> sqlx::Result<()> {
    for sql in SWEEPS {
        while sqlx::query(sql)
            .execute(database.writer())
            .await?
            .rows_affected()
            > 0
        {}
    }
    crate::practice::forget_unused(database).await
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

/// Never returns.
pub async fn run(grader: &Grader, catalog: &LiveCatalog) {
    let database = grader.database();
    tokio::join!(
        every(OFTEN, OFTEN, "loading the course", async || Ok(catalog
            .refresh(database)
            .await?)),
        every(Duration::ZERO, OFTEN, "submitting saved work", async || Ok(
            answering::submit_overdue(grader, &catalog.now(), Scope::Everyone).await?
        )),
        every(
            FIRST_SWEEP,
            SELDOM,
            "deleting what has expired",
            async || Ok(sweep(database).await?)
        ),
        every(FIRST_SWEEP, SELDOM, "the daily backup", async || {
            backups::daily(database.folder()).await
        }),
    );
}
