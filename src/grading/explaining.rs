//! Explains wrong answers once their attempts are stored.
//!
//! An attempt's feedback holds the order that is still to be explained, so the database is the
//! queue: it outlives a restart, and however long it grows it takes no memory.

use std::{
    collections::{HashMap, hash_map::Entry},
    num::NonZeroU32,
    sync::Arc,
    time::Duration,
};

use futures_util::{StreamExt, stream};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use serde::Serialize;
use tokio::{
    sync::Semaphore,
    time::{Instant, sleep, timeout},
};

use super::{Feedback, kinds};
use crate::{
    course::{Exercise, Revision},
    database::{BatchedWrite, Database},
    engine::teaching::{Diagnosis, Statement},
    error::Result,
    ids::{AttemptId, RevisionId},
    sandbox::{Failure, Sandbox, Workload, jobs::ReviewAnswer},
};

const LONGEST_WAIT: Duration = Duration::from_secs(3);
const LONGEST_WAIT_IN_ASSIGNMENT: Duration = Duration::from_millis(25);
/// Enough for a class. In a larger exam the rest are left to the background.
const HURRIED_IN_ASSIGNMENTS_PER_SECOND: NonZeroU32 = NonZeroU32::new(5).unwrap();
const MOST_HURRIED_AT_ONCE: usize = 64;

const ATTEMPTS_AT_ONCE: usize = 100;
const IDLE_PAUSE: Duration = Duration::from_millis(300);
const FIRST_RETRY: Duration = Duration::from_secs(2);
const LONGEST_RETRY: Duration = Duration::from_secs(5 * 60);

/// How long a reader waits for an explanation that is not ready.
#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    /// A moment, since thousands may be answering and their clocks are running.
    InAssignment,
    Usual,
}

/// An attempt that may lack its explanation.
#[derive(Clone, sqlx::FromRow)]
pub struct ToExplain {
    pub attempt: AttemptId,
    /// The revision that its verdict is about.
    pub graded_by: RevisionId,
    #[sqlx(json)]
    pub feedback: Feedback,
}

#[derive(Serialize)]
struct StoreExplanation<'a> {
    attempt: AttemptId,
    graded_by: RevisionId,
    feedback: &'a Feedback,
}

impl BatchedWrite for StoreExplanation<'_> {
    // A regrade may have replaced the verdict meanwhile.
    const SQL: &'static str = "
        UPDATE attempts SET feedback = value -> 'feedback'
        FROM jsonb_each(?)
        WHERE attempts.id = value ->> 'attempt'
            AND coalesce(regraded_by, revision_id) = value ->> 'graded_by'
            AND attempts.feedback ->> 'unexplained' IS NOT NULL";
}

pub struct Explainer {
    database: Database,
    sandbox: Arc<Sandbox>,
    hurried: Arc<Semaphore>,
    hurried_in_assignments: DefaultDirectRateLimiter,
}

/// How far one batch of the queue got.
struct Batch {
    last: AttemptId,
    has_failures: bool,
}

fn job_for(exercise: &Exercise, feedback: &Feedback) -> Option<ReviewAnswer> {
    let answer = feedback.unexplained.clone()?;
    let program = kinds::candidate(exercise, feedback.candidate).for_engine();
    Some(ReviewAnswer(program, answer))
}

/// Completes the feedback. Where the engine names no reason, it stays general.
fn add(diagnosis: Option<Diagnosis>, exercise: &Exercise, feedback: &mut Feedback) {
    feedback.unexplained = None;
    let Some(diagnosis) = diagnosis else {
        feedback.reasons.push(Statement::new("impossible"));
        return;
    };
    feedback.reasons.extend(diagnosis.statements());
    if exercise.kind.name().shows_misconceptions() {
        feedback.misconceptions = diagnosis.misconceptions;
    }
}

impl Explainer {
    pub fn new(database: Database, sandbox: Arc<Sandbox>) -> Self {
        let quota = Quota::per_second(HURRIED_IN_ASSIGNMENTS_PER_SECOND);
        Self {
            database,
            sandbox,
            hurried: Arc::new(Semaphore::new(MOST_HURRIED_AT_ONCE)),
            hurried_in_assignments: RateLimiter::direct(quota),
        }
    }

    /// Adds the explanation if the same mistake has been explained lately. It asks no worker.
    pub fn add_remembered(&self, exercise: &Exercise, feedback: &mut Feedback) {
        let job = job_for(exercise, feedback);
        if let Some(review) = job.and_then(|job| self.sandbox.remembered(job)) {
            add(review.diagnosis, exercise, feedback);
        }
    }

    /// Adds the explanation to feedback that will not be stored, or else a general reason.
    pub async fn add_now(&self, exercise: &Exercise, feedback: &mut Feedback) {
        if self
            .ask(Workload::Course, exercise, feedback)
            .await
            .is_err()
        {
            add(None, exercise, feedback);
        }
    }

    /// The feedback of an attempt that somebody is reading, explained if that takes little time.
    pub async fn hurry(
        self: &Arc<Self>,
        revision: &Arc<Revision>,
        mut waiting: ToExplain,
        patience: Patience,
    ) -> Feedback {
        if waiting.feedback.unexplained.is_none() {
            return waiting.feedback;
        }
        let in_assignment = patience == Patience::InAssignment;
        let is_rationed = in_assignment && self.hurried_in_assignments.check().is_err();
        if !is_rationed && let Ok(permit) = self.hurried.clone().try_acquire_owned() {
            let explainer = self.clone();
            let revision = revision.clone();
            let attempt = waiting.clone();
            // It is a task so that it goes on when the reader has stopped waiting.
            let task = tokio::spawn(async move {
                let _permit = permit;
                let explained = explainer.explain(Workload::Course, &revision, attempt);
                explainer.store(explained.await?).await
            });
            let longest = if in_assignment {
                LONGEST_WAIT_IN_ASSIGNMENT
            } else {
                LONGEST_WAIT
            };
            if let Ok(Ok(Ok(feedback))) = timeout(longest, task).await {
                return feedback;
            }
        }
        self.add_remembered(&revision.exercise, &mut waiting.feedback);
        waiting.feedback
    }

    /// Explains attempts as they come, and comes back to those that failed. Never returns.
    pub async fn keep_up(&self) {
        let mut retry_pause = FIRST_RETRY;
        loop {
            let retry_at = Instant::now() + retry_pause;
            let mut after = None;
            let mut has_failures = false;
            while !has_failures || Instant::now() < retry_at {
                match self.explain_batch(after).await {
                    Ok(Some(batch)) => {
                        after = Some(batch.last);
                        has_failures |= batch.has_failures;
                    }
                    // Starting over finds the old attempts that a regrade has left unexplained.
                    Ok(None) if !has_failures => break,
                    Ok(None) => sleep(IDLE_PAUSE).await,
                    Err(error) => {
                        tracing::error!(%error, "unexplained attempts could not be read");
                        sleep(FIRST_RETRY).await;
                    }
                }
            }
            retry_pause = if has_failures {
                LONGEST_RETRY.min(2 * retry_pause)
            } else {
                FIRST_RETRY
            };
            sleep(IDLE_PAUSE).await;
        }
    }

    /// Goes once through all that wait.
    pub async fn catch_up(&self) -> sqlx::Result<()> {
        let mut after = None;
        while let Some(batch) = self.explain_batch(after).await? {
            after = Some(batch.last);
        }
        Ok(())
    }

    /// `None` if no later attempt waits.
    async fn explain_batch(&self, after: Option<AttemptId>) -> sqlx::Result<Option<Batch>> {
        let attempts: Vec<ToExplain> = sqlx::query_as(
            "SELECT id AS attempt, coalesce(regraded_by, revision_id) AS graded_by, feedback
             FROM attempts INDEXED BY attempts_to_explain
             WHERE feedback ->> 'unexplained' IS NOT NULL AND id > coalesce(?, 0)
             ORDER BY id LIMIT ?",
        )
        .bind(after)
        .bind(ATTEMPTS_AT_ONCE as u32)
        .fetch_all(self.database.reader())
        .await?;
        let Some(last) = attempts.last().map(|waiting| waiting.attempt) else {
            return Ok(None);
        };
        let mut revisions = HashMap::new();
        for waiting in &attempts {
            if let Entry::Vacant(entry) = revisions.entry(waiting.graded_by) {
                entry.insert(Revision::find(&self.database, waiting.graded_by).await?);
            }
        }

        // One job runs at a time, while the explanations before it share their syncs.
        let outcomes: Vec<Result<Feedback>> = stream::iter(attempts)
            .then(|waiting| {
                let revision = &revisions[&waiting.graded_by];
                self.explain(Workload::Background, revision, waiting)
            })
            .map(async |explained| self.store(explained?).await)
            .buffer_unordered(ATTEMPTS_AT_ONCE)
            .collect()
            .await;
        let failure = outcomes.into_iter().find_map(Result::err);
        if let Some(error) = &failure {
            tracing::warn!(%error, "a wrong answer will be explained later");
        }
        Ok(Some(Batch {
            last,
            has_failures: failure.is_some(),
        }))
    }

    async fn explain(
        &self,
        workload: Workload,
        revision: &Revision,
        mut waiting: ToExplain,
    ) -> Result<ToExplain> {
        self.ask(workload, &revision.exercise, &mut waiting.feedback)
            .await?;
        Ok(waiting)
    }

    async fn ask(
        &self,
        workload: Workload,
        exercise: &Exercise,
        feedback: &mut Feedback,
    ) -> Result<(), Failure> {
        let Some(job) = job_for(exercise, feedback) else {
            return Ok(());
        };
        let diagnosis = match self.sandbox.run_steadily(workload, job).await {
            Ok(review) => review.diagnosis,
            Err(Failure::Refused(_)) => None,
            Err(failure) => return Err(failure),
        };
        add(diagnosis, exercise, feedback);
        Ok(())
    }

    async fn store(&self, explained: ToExplain) -> Result<Feedback> {
        let change = StoreExplanation {
            attempt: explained.attempt,
            graded_by: explained.graded_by,
            feedback: &explained.feedback,
        };
        self.database.write_batched(&change).await?;
        Ok(explained.feedback)
    }
}
