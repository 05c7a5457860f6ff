//! Makes exercises ready for an assignment.

use crate::{
    classes::{Class, planning::Additions},
    error::Result,
    ids::{AssignmentId, ExerciseId},
    site::Site,
};

/// Stores the key of each exercise that an assignment is about to ask, so that no answer to it
/// waits for a worker. Only an exercise of the bundled course can still lack one.
pub async fn secure_keys(
    site: &Site,
    class: &Class,
    assignment: Option<AssignmentId>,
    additions: &Additions,
) -> Result<()> {
    let drafted: Vec<ExerciseId> = sqlx::query_scalar(
        "SELECT exercise_id FROM assignments JOIN questions ON assignment_id = assignments.id
         WHERE assignments.id = ? AND class_id = ? AND exercise_id IS NOT NULL AND revision_id IS NULL",
    )
    .bind(assignment)
    .bind(class.id())
    .fetch_all(site.database.reader())
    .await?;
    let added = additions
        .questions
        .iter()
        .filter_map(|(source, _)| source.exercise_id());
    let catalog = site.catalog.current();
    for entry in added.chain(&drafted).filter_map(|id| catalog.entry(id)) {
        site.grader.secure_key(&entry.revision).await?;
    }
    Ok(())
}
