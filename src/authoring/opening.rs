//! Putting a private exercise in the public course, where anyone can answer it.

use super::{bank, drafts};
use crate::{
    accounts::User,
    clock,
    course::{
        Exercise, fingerprint,
        publishing::{self, Subject},
    },
    error::{Conflict, Result, Unknown, require},
    ids::ExerciseId,
    site::Site,
};

/// Whether making the exercise public would give away a question of an exam that is not over.
pub async fn would_spoil_an_exam(site: &Site, user: &User, id: &ExerciseId) -> Result<bool> {
    let catalog = site.catalog.current();
    let Some(entry) = catalog.entry(id) else {
        return Ok(false);
    };
    bank::check_may_change(&catalog, user, Subject::Exercise, id)?;
    if !entry.revision.exercise.private {
        return Ok(false);
    }
    let is_asked = sqlx::query_scalar(
        "SELECT EXISTS (
             SELECT 1 FROM assignments
             JOIN questions ON questions.assignment_id = assignments.id AND exercise_id = ?1
             WHERE (minutes IS NOT NULL OR withholds_feedback) AND NOT dropped
                 AND (
                     due_at > ?2 OR paused_at IS NOT NULL
                     OR assignments.id IN (SELECT assignment_id FROM sittings WHERE extended_to > ?2)
                 )
         )",
    )
    .bind(id)
    .bind(clock::now())
    .fetch_one(site.database.reader())
    .await?;
    Ok(is_asked)
}

/// Makes an exercise public. It keeps its revision, since what it asks has not changed and there is
/// nothing to regrade.
pub async fn put_in_course(site: &Site, user: &User, id: &ExerciseId) -> Result<()> {
    let catalog = site.catalog.current();
    bank::check_may_change(&catalog, user, Subject::Exercise, id)?;
    let revision = &catalog.entry(id).ok_or(Unknown::NotFound)?.revision;
    if !revision.exercise.private {
        return Ok(());
    }
    let public = Exercise {
        private: false,
        ..revision.exercise.clone()
    };
    let mut transaction = site.database.begin().await?;
    let current = publishing::current_fingerprint(&mut transaction, Subject::Exercise, id).await?;
    require(
        current.as_ref() == Some(&revision.fingerprint),
        Conflict::ExerciseChanged,
    )?;
    publishing::amend_revision(&mut transaction, revision.id, &public).await?;
    drafts::follow_into_course(&mut transaction, revision, &fingerprint(&public)).await?;
    publishing::announce(&mut transaction).await?;
    transaction.commit().await?;
    Ok(site.refresh_catalog().await?)
}
