//! One question of an assignment: opening it, saving an answer, and submitting one.

use super::{Asked, Submission, asking::revision_for};
use crate::{
    classes::{
        sittings::Sitting,
        work::{self, OutlineEntry, SavedAnswer, State, Work, WorkInSitting},
    },
    clock,
    course::Revision,
    error::{Conflict, Forbidden, Result, Unknown, require},
    grading::{
        KeyedExercise, MissingEnding, Response,
        attempts::{self, NewAttempt, SubmissionId, Try},
    },
    ids::{AssignmentId, AttemptId, QuestionId, RevisionId, UserId},
    site::{Caller, Site},
};

/// Which question is meant.
#[derive(Clone, Copy, serde::Deserialize)]
pub struct QuestionPath {
    pub assignment: AssignmentId,
    pub question: QuestionId,
}

/// A question as its learner finds it.
pub struct OpenQuestion {
    pub asked: Asked,
    pub sitting: Sitting,
    /// What the form starts from: the saved answer, or else the last one.
    pub response: Response,
    pub outline: Vec<OutlineEntry>,
    pub points: f64,
    pub tries: u32,
    pub tries_left: u32,
    /// The last attempt, if its result may be opened.
    pub last_result: Option<AttemptId>,
    /// Why it cannot be answered now.
    pub barred: Option<Forbidden>,
}

/// Where a submitted answer leads.
pub enum Submitted {
    /// Its verdict can be seen at once.
    Graded(AttemptId),
    /// Its verdict is withheld. `next` is the nearest later question with nothing submitted, or
    /// with a change saved since.
    Taken { next: Option<QuestionId> },
}

async fn find(site: &Site, caller: &Caller, path: QuestionPath) -> Result<WorkInSitting> {
    let account = caller.account_id().ok_or(Unknown::NotFound)?;
    work::store::find(&site.database, account, path.assignment, path.question).await
}

/// Opens a question. Returns `None` unless its sitting is open.
pub async fn open(
    site: &Site,
    caller: &Caller,
    path: QuestionPath,
) -> Result<Option<OpenQuestion>> {
    let now = clock::now();
    let WorkInSitting { sitting, work } = find(site, caller, path).await?;
    if sitting.check_open(now).is_err() {
        return Ok(None);
    }
    let revision = revision_for(site, &sitting, &work).await?;
    let keyed = site.grader.keyed(&revision, caller.lang).await?;
    let response = match &work.saved {
        Some(saved) if still_fits(saved.revision, &revision) => saved.response.clone(),
        _ => untouched_response(site, &work, &revision, &keyed).await?,
    };
    let question = keyed.question();
    Ok(Some(OpenQuestion {
        asked: Asked { revision, question },
        response,
        outline: work::store::outline(&site.database, &sitting).await?,
        points: work.question.points,
        tries: work.tries,
        tries_left: work.tries_left(&sitting),
        last_result: if sitting.is_withheld(now) {
            None
        } else {
            work.last_attempt
        },
        barred: work.check_answerable(&sitting, now).err(),
        sitting,
    }))
}

/// Saves an answer without submitting it. `tries_seen` is how many tries there had been when its
/// page was opened, so that a save which its own answer overtook is refused. One that is
/// overtaken on its way to the disk is dropped by `work::store::save`.
pub async fn save(
    site: &Site,
    caller: &Caller,
    path: QuestionPath,
    submission: &Submission,
    tries_seen: Option<u32>,
) -> Result<()> {
    let WorkInSitting { sitting, work } = find(site, caller, path).await?;
    work.check_answerable(&sitting, clock::now())?;
    let revision = revision_for(site, &sitting, &work).await?;
    let response = &submission.response;
    submission.check_is_about(&revision)?;
    response.check_size()?;

    // Merely looking saves nothing, or the deadline would submit what the learner never chose.
    let keyed = site.grader.keyed(&revision, caller.lang).await?;
    let has_nothing_new = response.is_empty()
        || *response == untouched_response(site, &work, &revision, &keyed).await?;
    if has_nothing_new && work.saved.is_none() {
        return Ok(());
    }
    require(
        tries_seen.is_none_or(|tries| tries == work.tries),
        Conflict::AnsweredElsewhere,
    )?;
    let saved = SavedAnswer {
        revision: revision.id,
        lang: caller.lang,
        response: response.clone(),
    };
    let saved = if has_nothing_new { None } else { Some(&saved) };
    Ok(work::store::save(&site.database, sitting.member_id, &work, saved).await?)
}

/// Grades an answer, and stores it as the next try.
pub async fn submit(
    site: &Site,
    caller: &Caller,
    path: QuestionPath,
    submission: &Submission,
) -> Result<Submitted> {
    let WorkInSitting { sitting, work } = find(site, caller, path).await?;
    let user = sitting.user_id.ok_or(Unknown::NotFound)?;
    // A form that repeats the latest try finds its attempt, even if that was the last try. One that
    // repeats an earlier try, after the browser's "back", is a new answer.
    let as_try = |number| submission_id(user, submission, path.question, number);
    if let Some(attempt) = work.last_attempt
        && work.last_submission == Some(as_try(work.tries))
    {
        return what_follows(site, &sitting, path.question, attempt).await;
    }

    work.check_answerable(&sitting, clock::now())?;
    let revision = revision_for(site, &sitting, &work).await?;
    submission.check_is_about(&revision)?;
    let keyed = site.grader.keyed(&revision, caller.lang).await?;
    keyed.check_complete(&submission.response)?;
    let attempt = NewAttempt {
        submission_id: as_try(work.tries + 1),
        user,
        revision: &revision,
        lang: caller.lang,
        response: &submission.response,
        verdict: &site
            .grader
            .grade(&keyed, &submission.response, MissingEnding::CostsALine)
            .await?,
        in_assignment: Some(next_try(&sitting, &work)),
    };
    let attempt = attempt.store(&site.database).await?;
    what_follows(site, &sitting, path.question, attempt).await
}

fn submission_id(
    user: UserId,
    submission: &Submission,
    question: QuestionId,
    try_number: u32,
) -> SubmissionId {
    let once = submission
        .once
        .as_ref()
        .map(|once| format!("{once} {question} {try_number}"));
    SubmissionId::new(user, once.as_deref(), &submission.response)
}

pub(super) fn next_try(sitting: &Sitting, work: &Work) -> Try {
    Try {
        member: sitting.member_id,
        question: work.question.id,
        number: work.tries + 1,
    }
}

async fn what_follows(
    site: &Site,
    sitting: &Sitting,
    question: QuestionId,
    attempt: AttemptId,
) -> Result<Submitted> {
    if !sitting.terms.withholds_feedback {
        return Ok(Submitted::Graded(attempt));
    }
    let outline = work::store::outline(&site.database, sitting).await?;
    let mut later = outline.iter().skip_while(|entry| entry.id != question);
    let next = later.find(|entry| entry.state != State::Answered);
    Ok(Submitted::Taken {
        next: next.map(|entry| entry.id),
    })
}

/// Whether an answer to one revision can be shown in another. A regrade may have renumbered the
/// choices, while lines still mean the same.
fn still_fits(answered: RevisionId, revision: &Revision) -> bool {
    answered == revision.id || revision.exercise.kind.name().asks_for_output()
}

/// What the form holds before the learner touches it: their last answer, or the slots' own choices.
async fn untouched_response(
    site: &Site,
    work: &Work,
    revision: &Revision,
    keyed: &KeyedExercise<'_>,
) -> Result<Response> {
    if let Some(id) = work.last_attempt {
        let attempt = attempts::find(&site.database, id).await?;
        if still_fits(attempt.graded_by(), revision) {
            let lines = revision
                .exercise
                .sample
                .wording
                .reword_all(&attempt.response.lines, keyed.lang);
            return Ok(Response {
                lines,
                ..attempt.response
            });
        }
    }
    Ok(keyed.starting_response())
}
