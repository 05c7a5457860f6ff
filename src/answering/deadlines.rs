//! Submits the answers that were saved when a sitting ended.
//!
//! `housekeeping` does it by the clock. Whatever is about to show a mark or an answer does it
//! first, so that nobody sees a sitting half submitted.

use std::sync::Arc;

use futures_util::{StreamExt, stream};

use super::{access::Claims, asking, questions};
use crate::{
    classes::{
        Class,
        sittings::Sitting,
        work::{self, SavedAnswer, Work, WorkInSitting, store::Scope},
    },
    clock::{self, Time},
    course::Revision,
    error::{Error, Rejection, Result},
    grading::{
        KeyedExercise, MissingEnding, Response,
        attempts::{self, NewAttempt, SubmissionId},
    },
    site::Site,
};

/// Enough for many answers to share each sync to disk.
const SUBMITTED_AT_ONCE: usize = 64;

/// Submits the saved answers of everyone whose time is up.
pub async fn submit_all_overdue(site: &Site) -> Result<()> {
    submit_overdue(site, Scope::Everyone).await
}

/// Comes before a class's marks are read, which a failure here must not prevent.
pub(super) async fn catch_up_class(site: &Site, class: &Class) {
    log_failure(submit_overdue(site, Scope::Class(class.id())).await);
}

/// The work on the questions of a sitting that count. Once the sitting is over, its saved answers
/// are submitted first.
pub(super) async fn settled_work(site: &Site, sitting: &Sitting, now: Time) -> Result<Vec<Work>> {
    let mut all_work = work::store::of_sitting(&site.database, sitting).await?;
    let overdue: Vec<&Work> = all_work
        .iter()
        .filter(|work| is_overdue(sitting, work, now))
        .collect();
    if !overdue.is_empty() {
        log_failure(submit_each(site, overdue.into_iter().map(|work| (sitting, work))).await);
        all_work = work::store::of_sitting(&site.database, sitting).await?;
    }
    all_work.retain(|work| !work.question.dropped);
    Ok(all_work)
}

/// The learner is about to see an exercise's answer, so no later try at it counts, not even after
/// an extension.
pub(super) async fn note_reveal(site: &Site, claims: &Claims) -> Result<()> {
    for claim in claims.forfeited_by_reveal() {
        // What was saved before the end was not written with the answer in view.
        if is_overdue(&claim.sitting, &claim.work, clock::now()) {
            submit_saved(site, &claim.sitting, &claim.work).await?;
        }
        work::store::reveal(
            &site.database,
            claim.sitting.member_id,
            claim.work.question.id,
        )
        .await?;
    }
    Ok(())
}

fn is_overdue(sitting: &Sitting, work: &Work, now: Time) -> bool {
    work.saved.is_some() && !work.question.dropped && !sitting.removed && sitting.is_over(now)
}

fn log_failure(outcome: Result<()>) {
    if let Err(error) = outcome {
        tracing::error!(%error, "saved work could not be submitted, and will be tried again");
    }
}

async fn submit_overdue(site: &Site, scope: Scope) -> Result<()> {
    let _turn = site.submitting_overdue.lock().await;
    let overdue = work::store::overdue(&site.database, scope, clock::now()).await?;
    submit_each(
        site,
        overdue
            .iter()
            .map(|WorkInSitting { sitting, work }| (sitting, work)),
    )
    .await
}

/// Returns the first failure. One answer that fails does not hold up the others.
async fn submit_each<'a>(
    site: &Site,
    overdue: impl Iterator<Item = (&'a Sitting, &'a Work)>,
) -> Result<()> {
    let outcomes = stream::iter(overdue)
        .map(|(sitting, work)| submit_saved(site, sitting, work))
        .buffer_unordered(SUBMITTED_AT_ONCE);
    outcomes
        .fold(Ok(()), async |first, outcome| first.and(outcome))
        .await
}

/// Makes a try of a saved answer, or clears it if it cannot count.
async fn submit_saved(site: &Site, sitting: &Sitting, work: &Work) -> Result<()> {
    let Some(saved) = &work.saved else {
        return Ok(());
    };
    match try_saved(site, sitting, work, saved).await {
        // Another request is submitting it too.
        Ok(true) | Err(Error::Rejected(Rejection::Conflict(_))) => Ok(()),
        // What was saved may be no answer, such as a word where a time was asked for.
        Ok(false) | Err(Error::Rejected(Rejection::Invalid(_))) => {
            Ok(work::store::save(&site.database, sitting.member_id, work, None).await?)
        }
        Err(error) => Err(error),
    }
}

/// Returns whether the saved answer became a try.
async fn try_saved(
    site: &Site,
    sitting: &Sitting,
    work: &Work,
    saved: &SavedAnswer,
) -> Result<bool> {
    let Some(user) = sitting.user_id else {
        return Ok(false);
    };
    let revision = revision_to_grade(site, sitting, work, saved).await?;
    let keyed = site.grader.keyed(&revision, saved.lang).await?;
    if work.tries_left(sitting) == 0
        || is_unfinished_retry(site, work, &keyed, &saved.response).await?
    {
        return Ok(false);
    }
    let once = format!("saved {} {}", work.question.id, work.tries);
    let attempt = NewAttempt {
        submission_id: SubmissionId::new(user, Some(&once), &saved.response),
        user,
        revision: &revision,
        lang: saved.lang,
        response: &saved.response,
        verdict: &site
            .grader
            .grade(&keyed, &saved.response, MissingEnding::CostsALine)
            .await?,
        in_assignment: Some(questions::next_try(sitting, work)),
    };
    attempt.store(&site.database).await?;
    Ok(true)
}

/// After a regrade, lines still mean the same. A choice by number may not, so it is graded against
/// the revision that it was made in.
async fn revision_to_grade(
    site: &Site,
    sitting: &Sitting,
    work: &Work,
    saved: &SavedAnswer,
) -> Result<Arc<Revision>> {
    let asked = asking::revision_for(site, sitting, work).await?;
    if !saved.response.lines.is_empty() && asked.exercise.kind.name().asks_for_output() {
        return Ok(asked);
    }
    Ok(site
        .catalog
        .current()
        .revision(&site.database, &asked.exercise.id, saved.revision)
        .await?)
}

/// An answer that is only partly built again must not displace a finished one.
async fn is_unfinished_retry(
    site: &Site,
    work: &Work,
    keyed: &KeyedExercise<'_>,
    response: &Response,
) -> Result<bool> {
    let Some(last) = work.last_attempt else {
        return Ok(false);
    };
    let last = attempts::find(&site.database, last).await?;
    Ok(response.lines.len() < last.response.lines.len() || keyed.check_complete(response).is_err())
}
