//! A learner's past attempts: page by page, and as a download of all their data.

use jiff::tz::TimeZone;
use serde::Serialize;

use super::{
    access::{AllClaims, Visibility},
    assignments,
};
use crate::{
    accounts::{Role, User},
    classes::{
        members::{self, Membership},
        scoring::with_comma,
    },
    clock::{self, Time},
    engine::teaching::Concept,
    error::Result,
    grading::{
        Response, Scope,
        attempts::{self, AttemptWithExercise, Summary},
    },
    ids::{AttemptId, ExerciseId, UserId},
    site::{Caller, Site},
};

/// One page of attempts, newest first.
#[derive(Default)]
pub struct History {
    pub entries: Vec<Entry>,
    /// The `before` of the next page.
    pub older: Option<AttemptId>,
}

pub struct Entry {
    pub id: AttemptId,
    pub exercise: ExerciseId,
    pub concept: Option<Concept>,
    pub at: Time,
    /// `None` while it is withheld.
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Copy)]
pub struct Outcome {
    pub correct: bool,
    pub score: f64,
}

/// Which attempts a page holds.
#[derive(Clone, Copy)]
pub struct Paging {
    pub before: Option<AttemptId>,
    pub size: u32,
}

/// The caller's own attempts.
pub async fn own(site: &Site, caller: &Caller, paging: Paging) -> Result<History> {
    let Some(user) = caller.user_id() else {
        return Ok(History::default());
    };
    let claims = AllClaims::of(&site.database, caller.account_id(), clock::now()).await?;
    page(site, user, &Scope::Everything, paging, &claims).await
}

/// A user's attempts within a scope, without the outcomes that these claims withhold.
pub(super) async fn page(
    site: &Site,
    user: UserId,
    scope: &Scope,
    paging: Paging,
    claims: &AllClaims,
) -> Result<History> {
    let mut attempts =
        attempts::latest(&site.database, user, scope, paging.before, paging.size + 1).await?;
    let has_older = attempts.len() > paging.size as usize;
    attempts.truncate(paging.size as usize);
    let older = if has_older {
        attempts.last().map(|last| last.id)
    } else {
        None
    };
    let entry = |attempt: Summary| {
        let visibility = claims
            .on(&attempt.exercise_id)
            .visibility(attempt.question_id, attempt.correct);
        let outcome = Outcome {
            correct: attempt.correct,
            score: attempt.score,
        };
        Entry {
            id: attempt.id,
            exercise: attempt.exercise_id,
            concept: attempt.concept.as_deref().and_then(Concept::from_id),
            at: attempt.created_at,
            outcome: (visibility >= Visibility::Score).then_some(outcome),
        }
    };
    Ok(History {
        entries: attempts.into_iter().map(entry).collect(),
        older,
    })
}

/// All that the site holds about a user. It withholds what the pages withhold.
#[derive(Serialize)]
pub struct PersonalData {
    login: Option<String>,
    role: Role,
    classes: Vec<Membership>,
    marks: Vec<MarkRecord>,
    attempts: Vec<AttemptRecord>,
}

#[derive(Serialize)]
struct MarkRecord {
    class: String,
    assignment: String,
    earned: Option<String>,
    out_of: String,
    /// How many questions `earned` leaves out, since a running exam asks them too.
    hidden_marks: usize,
}

#[derive(Serialize)]
struct AttemptRecord {
    id: AttemptId,
    at: String,
    exercise: ExerciseId,
    program: String,
    answer: Option<Response>,
    verdict: Option<VerdictRecord>,
}

#[derive(Serialize)]
struct VerdictRecord {
    correct: bool,
    score: f64,
    misconceptions: Option<Vec<String>>,
}

impl AttemptRecord {
    fn new(
        AttemptWithExercise { attempt, exercise }: AttemptWithExercise,
        claims: &AllClaims,
    ) -> Self {
        let visibility = claims.on(&attempt.exercise_id).visibility_of(&attempt);
        let verdict = attempt.verdict;
        let verdict = VerdictRecord {
            correct: verdict.correct,
            score: verdict.score,
            misconceptions: (visibility >= Visibility::Verdict)
                .then_some(verdict.feedback.misconceptions),
        };
        Self {
            id: attempt.id,
            at: attempt.created_at.format(&TimeZone::UTC, "%FT%TZ"),
            exercise: attempt.exercise_id,
            program: exercise.sample.in_language(attempt.lang).source,
            // Beside a score that a list shows, the response could be the answer.
            answer: (visibility != Visibility::Score).then_some(attempt.response),
            verdict: (visibility >= Visibility::Score).then_some(verdict),
        }
    }
}

pub async fn personal_data(site: &Site, user: &User) -> Result<PersonalData> {
    let database = &site.database;
    let mark = |summary: assignments::Summary| MarkRecord {
        class: summary.sitting.class_name,
        assignment: summary.sitting.terms.title,
        earned: summary.earned.map(with_comma),
        out_of: with_comma(summary.most),
        hidden_marks: summary.hidden_marks,
    };
    let marks = assignments::list(site, user.id)
        .await?
        .into_iter()
        .map(mark)
        .collect();
    let claims = AllClaims::of(database, Some(user.id), clock::now()).await?;
    let attempts = attempts::all_of(database, user.id).await?;
    Ok(PersonalData {
        login: user.login.clone(),
        role: user.role,
        classes: members::memberships(database, user.id).await?,
        marks,
        attempts: attempts
            .into_iter()
            .map(|attempt| AttemptRecord::new(attempt, &claims))
            .collect(),
    })
}
