//! Marks the answers that were saved when a sitting ended.
//!
//! `housekeeping` does it by the clock. Whatever is about to show a mark or a solution does it
//! first, so that nobody sees a sitting half marked.

use std::sync::Arc;

use futures_util::{StreamExt, stream};

use super::{access::Claims, asking, saved_answers};
use crate::{
    classes::{
        Class,
        sittings::Sitting,
        work::{
            self, SavedAnswer, Work, WorkInSitting,
            events::{Judged, WorkEvent},
            store::{MOST_RETRIES, Scope, Stored},
        },
    },
    clock::{self, Time},
    course::Revision,
    error::{Conflict, Result},
    grading::{
        MissingEnding, Response, Verdict,
        attempts::{NewAttempt, SubmissionId},
    },
    i18n::Lang,
    site::Site,
};

/// Enough for many answers to share each sync to disk, and few enough for others not to wait.
const MARKED_AT_ONCE: usize = 500;
const LOADED_AT_ONCE: u32 = 4_000;

/// Marks the saved answers of assignments that are due. It costs little while none is.
pub async fn mark_past_due(site: &Site) -> Result<()> {
    mark_overdue(site, Scope::PastDue).await
}

/// Marks also those whose time limit has run out.
pub async fn mark_all_overdue(site: &Site) -> Result<()> {
    mark_overdue(site, Scope::Everyone).await
}

/// Comes before a class's marks are read, which a failure here must not prevent.
pub(super) async fn catch_up_class(site: &Site, class: &Class) {
    log_failure(mark_overdue(site, Scope::Class(class.id())).await);
}

/// The work on the questions of a sitting that count. Once the sitting is over, its saved answers
/// are marked first.
pub(super) async fn settled_work(site: &Site, sitting: &Sitting, now: Time) -> Result<Vec<Work>> {
    let mut all_work = work::store::of_sitting(&site.database, sitting).await?;
    if all_work.iter().any(|work| work.is_overdue(sitting, now)) {
        let overdue = all_work
            .into_iter()
            .filter(|work| work.is_overdue(sitting, now));
        log_failure(mark_each(site, overdue.map(|work| (sitting, work)), now).await);
        all_work = work::store::of_sitting(&site.database, sitting).await?;
    }
    all_work.retain(|work| !work.question.dropped);
    Ok(all_work)
}

/// The learner is about to see an exercise's solution, so no later answer to it counts, not even
/// after an extension.
pub(super) async fn note_reveal(site: &Site, claims: &Claims) -> Result<()> {
    for claim in claims.forfeited_by_reveal() {
        reveal(site, &claim.sitting, claim.work.clone()).await?;
    }
    Ok(())
}

async fn reveal(site: &Site, sitting: &Sitting, mut work: Work) -> Result<()> {
    let database = &site.database;
    let now = clock::now();
    for _ in 0..MOST_RETRIES {
        // What was saved before the end was not written with the solution in view.
        if work.is_overdue(sitting, now) {
            mark_saved(site, sitting, work.clone(), now).await?;
        } else {
            let record = work.apply(sitting, WorkEvent::Reveal, now)?;
            if work::store::store(database, sitting, &work, &record, None).await?
                != Stored::Overtaken
            {
                return Ok(());
            }
        }
        work = work::store::reload(database, sitting, &work).await?;
    }
    Err(Conflict::AnsweredElsewhere.into())
}

fn log_failure(outcome: Result<()>) {
    if let Err(error) = outcome {
        tracing::error!(%error, "saved work could not be marked, and will be tried again");
    }
}

async fn mark_overdue(site: &Site, scope: Scope) -> Result<()> {
    let _turn = site.marking_overdue.lock().await;
    loop {
        let now = clock::now();
        let overdue = work::store::overdue(&site.database, scope, now, LOADED_AT_ONCE).await?;
        let is_last = overdue.len() < LOADED_AT_ONCE as usize / 2;
        let each = overdue
            .iter()
            .map(|WorkInSitting { sitting, work }| (sitting, work.clone()));
        mark_each(site, each, now).await?;
        if is_last {
            return Ok(());
        }
    }
}

/// Returns the first failure. One answer that fails does not hold up the others.
async fn mark_each<'a>(
    site: &Site,
    overdue: impl Iterator<Item = (&'a Sitting, Work)>,
    now: Time,
) -> Result<()> {
    let outcomes = stream::iter(overdue)
        .map(|(sitting, work)| mark_saved(site, sitting, work, now))
        .buffer_unordered(MARKED_AT_ONCE);
    outcomes
        .fold(Ok(()), async |first, outcome| first.and(outcome))
        .await
}

/// A saved answer with its verdict.
struct Graded {
    revision: Arc<Revision>,
    lang: Lang,
    response: Response,
    verdict: Verdict,
    judged: Judged,
    has_few_choices: bool,
}

/// Work that has changed since it was loaded is left for the next round.
async fn mark_saved(site: &Site, sitting: &Sitting, mut work: Work, now: Time) -> Result<()> {
    let best = grade_best(site, sitting, &work).await?;
    let Some((graded, user)) = best.zip(sitting.user_id) else {
        return mark_nothing(site, sitting, &work, now).await;
    };
    work.record.has_few_choices = graded.has_few_choices;
    let record = work.apply(sitting, WorkEvent::Mark(Some(graded.judged)), now)?;
    let once = format!("saved {} {}", work.question.id, work.record.tries.count());
    let attempt = NewAttempt {
        submission_id: SubmissionId::new(user, Some(&once), &graded.response),
        user,
        revision: &graded.revision,
        lang: graded.lang,
        response: &graded.response,
        verdict: &graded.verdict,
    };
    let is_a_try = record.tries.count() > work.record.tries.count();
    let attempt = is_a_try.then_some(&attempt);
    work::store::store(&site.database, sitting, &work, &record, attempt).await?;
    Ok(())
}

async fn grade_best(site: &Site, sitting: &Sitting, work: &Work) -> Result<Option<Graded>> {
    let mut best: Option<Graded> = None;
    for saved in work.record.answers_to_mark() {
        let graded = grade(site, sitting, work, saved).await?;
        let score = |it: &Option<Graded>| it.as_ref().map(|graded| graded.judged.score);
        if score(&graded) > score(&best) {
            best = graded;
        }
    }
    Ok(best)
}

/// Returns `None` if what was saved is no answer, such as a word where a time was asked for.
async fn grade(
    site: &Site,
    sitting: &Sitting,
    work: &Work,
    saved: &SavedAnswer,
) -> Result<Option<Graded>> {
    let (revision, response) = to_grade(site, sitting, work, saved).await?;
    let keyed = site.grader.keyed(&revision, saved.lang).await?;
    let is_complete = saved.is_complete && saved_answers::check_complete(&keyed, &response).is_ok();
    if response.is_empty() && !is_complete {
        return Ok(None);
    }
    let grading = site
        .grader
        .grade(&keyed, &response, MissingEnding::CostsALine);
    let verdict = match grading.await {
        Err(error) if error.is_invalid() => return Ok(None),
        graded => graded?,
    };
    Ok(Some(Graded {
        judged: Judged {
            score: verdict.score,
            is_complete,
            is_sent: saved.is_sent,
        },
        has_few_choices: saved_answers::has_few_choices(&keyed),
        revision: revision.clone(),
        lang: saved.lang,
        response,
        verdict,
    }))
}

async fn mark_nothing(site: &Site, sitting: &Sitting, work: &Work, now: Time) -> Result<()> {
    let record = work.apply(sitting, WorkEvent::Mark(None), now)?;
    work::store::store(&site.database, sitting, work, &record, None).await?;
    Ok(())
}

/// A saved answer is graded against what is asked now. If a regrade has made it mean nothing
/// there, it is graded against the revision that it was made in.
async fn to_grade(
    site: &Site,
    sitting: &Sitting,
    work: &Work,
    saved: &SavedAnswer,
) -> Result<(Arc<Revision>, Response)> {
    let asked = asking::revision_for(site, sitting, work).await?;
    match saved_answers::carried_over(site, &saved.response, saved.revision, &asked).await? {
        Some(response) => Ok((asked, response)),
        None => {
            let answered = Revision::find(&site.database, saved.revision).await?;
            Ok((answered, saved.response.clone()))
        }
    }
}
