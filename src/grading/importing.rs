//! Stores an imported course together with the keys that it was validated with.

use super::{keys, validation::ValidatedKeys};
use crate::{
    course::{
        Course,
        updating::{self, Changes},
    },
    database::Database,
    ids::UserId,
};

/// Adds or updates all of a course, or none of it.
pub async fn import(
    database: &Database,
    course: &Course,
    keys: &ValidatedKeys,
    author: Option<UserId>,
) -> sqlx::Result<Changes> {
    let mut transaction = database.begin().await?;
    let changes = updating::import(&mut transaction, course, author).await?;
    for exercise in &course.exercises {
        if let Some(key) = keys.get(&exercise.id) {
            keys::insert_validated(&mut transaction, exercise, key).await?;
        }
    }
    transaction.commit().await?;
    Ok(changes)
}
