//! Answering outside an assignment, as the pages and the API both do it.

use std::sync::Arc;

use crate::{
    accounts::UserId,
    classes::holds::Holds,
    course::store::{Catalog, Revision},
    database::Database,
    error::{Error, Result, require},
    grading::{
        Grader, Mark,
        attempts::{self, Submission},
    },
    progress::Progress,
};

const MOST_ATTEMPTS_OF_A_GUEST: i64 = 1_000;

/// A public exercise or a practice problem.
pub async fn open(database: &Database, catalog: &Catalog, id: &str) -> Result<Arc<Revision>> {
    match catalog.exercise(id) {
        Some(revision) => Ok(revision.clone()),
        None => Some(super::find(database, id).await?)
            .filter(|revision| !revision.exercise.private)
            .ok_or(Error::Missing),
    }
}

/// Returns the attempt's id and its mark.
pub async fn answer(
    grader: &Grader,
    catalog: &Catalog,
    submission: Submission<'_>,
    is_guest: bool,
) -> Result<(i64, Mark)> {
    let (
        database,
        Submission {
            user,
            revision,
            lang,
            response,
            ..
        },
    ) = (grader.database(), &submission);
    if is_guest {
        require(
            attempts::count_of(database, *user).await? < MOST_ATTEMPTS_OF_A_GUEST,
            Error::Forbidden("guest-limit"),
        )?;
    } else {
        let holds = Holds::on(database, Some(*user), &revision.exercise.id).await?;
        require(
            holds.reserved_by().is_none(),
            Error::Forbidden("exercise-reserved"),
        )?;
        holds.note_reveal(grader, catalog).await?;
    }
    let mark = grader.mark(revision, *lang, response).await?;
    Ok((submission.record(database, &mark, None).await?, mark))
}

/// Progress as its own learner may see it, and what is being withheld from them.
pub async fn own_progress(
    database: &Database,
    user: Option<UserId>,
) -> sqlx::Result<(Progress, Holds)> {
    let holds = Holds::in_force(database, user).await?;
    Ok((
        Progress::of(database, user, &holds.withheld()).await?,
        holds,
    ))
}
