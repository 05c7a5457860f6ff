//! Answering outside assignments: the course's public exercises, and practice problems.

use std::sync::Arc;

use super::{Asked, Submission, access::Claims, deadlines, user_or_guest};
use crate::{
    clock,
    course::Revision,
    error::{Forbidden, Result, Unknown, require},
    grading::{
        MissingEnding, Patience, Solution, ToExplain, Verdict,
        attempts::{self, NewAttempt, SubmissionId},
    },
    ids::{AssignmentId, AttemptId, ExerciseId},
    practice,
    site::{Caller, Site},
};

const MOST_ATTEMPTS_OF_A_GUEST: i64 = 1_000;

pub enum Opened {
    Question(Asked),
    /// For now the caller can answer it only in this assignment.
    Reserved(AssignmentId),
}

/// Which answers are graded.
#[derive(Clone, Copy, PartialEq)]
pub enum Accept {
    /// A form must answer every part of the question.
    Complete,
    /// The API may leave out the ending, or give no lines.
    Any,
}

/// An answer that has been graded and stored.
pub struct Answered {
    pub attempt: AttemptId,
    pub revision: Arc<Revision>,
    pub verdict: Verdict,
    /// Present after a right answer.
    pub solution: Option<Solution>,
}

impl Answered {
    /// Waits a little for the explanation of a wrong answer, for a caller who has no page to get
    /// it from.
    pub async fn explained(mut self, site: &Site) -> Self {
        let attempt = ToExplain {
            attempt: self.attempt,
            graded_by: self.revision.id,
            feedback: self.verdict.feedback,
        };
        let feedback = site
            .grader
            .explained(&self.revision, attempt, Patience::Usual);
        self.verdict.feedback = feedback.await;
        self
    }
}

/// A public exercise or a practice problem.
async fn find(site: &Site, id: &ExerciseId) -> Result<Arc<Revision>> {
    if let Some(revision) = site.catalog.current().public_exercise(id) {
        return Ok(revision.clone());
    }
    let problem = practice::find(&site.database, id).await?;
    require(!problem.exercise.private, Unknown::NotFound)?;
    Ok(problem)
}

/// The question of an exercise, as anyone may read it.
pub async fn read(site: &Site, caller: &Caller, id: &ExerciseId) -> Result<Asked> {
    Asked::new(site, find(site, id).await?, caller.lang).await
}

/// The question of an exercise, for a caller who means to answer it.
pub async fn open(site: &Site, caller: &Caller, id: &ExerciseId) -> Result<Opened> {
    let asked = read(site, caller, id).await?;
    let claims = Claims::on(&site.database, caller.account_id(), id, clock::now()).await?;
    match claims.reserved_by() {
        None => Ok(Opened::Question(asked)),
        Some(claim) if claim.sitting.removed => Err(Forbidden::ExerciseReserved.into()),
        Some(claim) => Ok(Opened::Reserved(claim.sitting.assignment_id)),
    }
}

pub async fn answer(
    site: &Site,
    caller: &Caller,
    id: &ExerciseId,
    submission: &Submission,
    accept: Accept,
) -> Result<Answered> {
    let revision = find(site, id).await?;
    let response = &submission.response;
    submission.check_is_about(&revision)?;
    let keyed = site.grader.keyed(&revision, caller.lang).await?;
    if accept == Accept::Complete {
        keyed.check_complete(response)?;
    }
    check_limits(site, caller).await?;
    let claims = Claims::on(&site.database, caller.account_id(), id, clock::now()).await?;
    require(claims.reserved_by().is_none(), Forbidden::ExerciseReserved)?;

    let verdict = site
        .grader
        .grade(&keyed, response, MissingEnding::Ignored)
        .await?;
    deadlines::note_reveal(site, &claims).await?;
    let user = user_or_guest(site, caller).await?;
    let attempt = NewAttempt {
        submission_id: SubmissionId::new(user, submission.once.as_deref(), response),
        user,
        revision: &revision,
        lang: caller.lang,
        response,
        verdict: &verdict,
    };
    let attempt = attempt.store(&site.database).await?;
    let solution = if verdict.correct {
        keyed.solution(verdict.feedback.candidate).ok()
    } else {
        None
    };
    Ok(Answered {
        attempt,
        revision,
        verdict,
        solution,
    })
}

async fn check_limits(site: &Site, caller: &Caller) -> Result<()> {
    if let Some(account) = caller.account_id() {
        return site.limits.answers.check(account);
    }
    site.limits.practice.check(caller.address)?;
    if let Some(guest) = caller.user_id() {
        let count = attempts::count_of(&site.database, guest).await?;
        require(count < MOST_ATTEMPTS_OF_A_GUEST, Forbidden::GuestLimit)?;
    }
    Ok(())
}
