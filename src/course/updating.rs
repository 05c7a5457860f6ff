//! Puts whole courses into the database: the bundled one at each start, and imported ones.

use std::{collections::HashMap, path::Path};

use anyhow::{Context, Result};
use serde::Serialize;
use sqlx::{SqliteConnection, types::Json};

use super::{
    Course, Exercise, Lesson, files, fingerprint,
    publishing::{self, Archived, Source},
};
use crate::{
    database::Database,
    ids::{LessonId, UserId},
};

/// How many lessons and exercises an import added, changed and left as they were.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Changes {
    pub added: usize,
    pub changed: usize,
    pub unchanged: usize,
}

/// What the database holds of one lesson or exercise.
#[derive(sqlx::FromRow)]
struct StoredItem {
    id: String,
    lesson: Option<LessonId>,
    fingerprint: String,
    /// What the bundled course last put there. An item that is no longer that has been edited.
    bundled: Option<String>,
    archived: bool,
}

/// Opens the database, with the bundled course in it.
pub async fn open(folder: &Path) -> Result<Database> {
    let database = Database::open(folder).await?;
    let bundled = files::read(&files::bundled());
    if let Some(problem) = bundled.problems.first() {
        anyhow::bail!("the bundled course is broken: {problem}");
    }
    install(&database, &bundled.course)
        .await
        .context("cannot install the bundled course")?;
    Ok(database)
}

/// Brings the database up to the bundled course, leaving edited items alone.
pub async fn install(database: &Database, course: &Course) -> sqlx::Result<()> {
    let whole = fingerprint(&(&course.lessons, &course.exercises));
    let installed = sqlx::query("SELECT 1 FROM bundle WHERE fingerprint = ?")
        .bind(&whole)
        .fetch_optional(database.reader())
        .await?;
    if installed.is_some() {
        return Ok(());
    }
    let mut transaction = database.begin().await?;
    // All that is unedited goes to the archive, and what the bundle still has comes back below.
    sqlx::query(
        "UPDATE lessons SET archived = ?1 WHERE bundled = fingerprint AND NOT archived;
         UPDATE exercises SET archived = ?1
         WHERE id IN (SELECT exercise_id FROM current_revisions WHERE bundled = fingerprint AND NOT archived)",
    )
    .bind(Archived::ByBundle)
    .execute(&mut *transaction)
    .await?;
    put(&mut transaction, course, Source::Bundle).await?;
    // A lesson that the bundle has dropped stays while an edited or imported exercise is in it.
    sqlx::query(
        "UPDATE lessons SET archived = 0
         WHERE archived = ? AND id IN (SELECT content ->> 'lesson' FROM current_revisions WHERE NOT archived)",
    )
    .bind(Archived::ByBundle)
    .execute(&mut *transaction)
    .await?;
    sqlx::query("DELETE FROM bundle; INSERT INTO bundle (fingerprint) VALUES (?)")
        .bind(&whole)
        .execute(&mut *transaction)
        .await?;
    transaction.commit().await
}

/// Adds or updates a course, in the caller's transaction.
pub async fn import(
    connection: &mut SqliteConnection,
    course: &Course,
    author: Option<UserId>,
) -> sqlx::Result<Changes> {
    put(connection, course, Source::Import(author)).await
}

async fn put(
    connection: &mut SqliteConnection,
    course: &Course,
    source: Source,
) -> sqlx::Result<Changes> {
    let mut update = Update {
        connection,
        source,
        changes: Changes::default(),
    };
    update.put_lessons(&course.lessons).await?;
    update.put_exercises(&course.exercises).await?;
    publishing::announce(update.connection).await?;
    Ok(update.changes)
}

/// A course on its way into the database.
struct Update<'a> {
    connection: &'a mut SqliteConnection,
    source: Source,
    changes: Changes,
}

impl Update<'_> {
    /// Counts an item, and returns whether to store it.
    fn count(&mut self, stored: Option<&StoredItem>, new_fingerprint: &str) -> bool {
        let Some(stored) = stored else {
            self.changes.added += 1;
            return true;
        };
        let is_edited = stored.bundled.as_ref() != Some(&stored.fingerprint);
        if self.source == Source::Bundle && is_edited {
            return false;
        }
        if stored.fingerprint == new_fingerprint && !stored.archived {
            self.changes.unchanged += 1;
            return false;
        }
        self.changes.changed += 1;
        true
    }

    async fn put_lessons(&mut self, lessons: &[Lesson]) -> sqlx::Result<()> {
        let stored: Vec<StoredItem> = sqlx::query_as(
            "SELECT id, NULL AS lesson, fingerprint, bundled, archived FROM lessons ORDER BY position",
        )
        .fetch_all(&mut *self.connection)
        .await?;
        for lesson in lessons {
            let earlier = stored.iter().find(|item| item.id == *lesson.id);
            if self.count(earlier, &fingerprint(lesson)) {
                publishing::put_lesson(self.connection, lesson, self.source).await?;
            }
        }
        let order = arrange(
            stored.iter().map(|item| item.id.as_str()).collect(),
            lessons.iter().map(|lesson| &*lesson.id).collect(),
        );
        sqlx::query("UPDATE lessons SET position = key FROM json_each(?) WHERE value = lessons.id")
            .bind(Json(order))
            .execute(&mut *self.connection)
            .await?;
        Ok(())
    }

    async fn put_exercises(&mut self, exercises: &[Exercise]) -> sqlx::Result<()> {
        let stored: Vec<StoredItem> = sqlx::query_as(
            "SELECT exercise_id AS id, content ->> 'lesson' AS lesson, fingerprint, bundled, archived
             FROM current_revisions ORDER BY position",
        )
        .fetch_all(&mut *self.connection)
        .await?;
        let by_id: HashMap<&str, &StoredItem> =
            stored.iter().map(|item| (item.id.as_str(), item)).collect();
        for of_lesson in exercises.chunk_by(|one, other| one.lesson == other.lesson) {
            for exercise in of_lesson {
                if self.count(by_id.get(&*exercise.id).copied(), &fingerprint(exercise)) {
                    publishing::put_exercise(self.connection, exercise, self.source).await?;
                }
            }
            let present = stored
                .iter()
                .filter(|item| item.lesson == of_lesson[0].lesson);
            let order = arrange(
                present.map(|item| item.id.as_str()).collect(),
                of_lesson.iter().map(|exercise| &*exercise.id).collect(),
            );
            sqlx::query(
                "UPDATE exercises SET position = key FROM json_each(?) WHERE value = exercises.id",
            )
            .bind(Json(order))
            .execute(&mut *self.connection)
            .await?;
        }
        Ok(())
    }
}

/// The order of all ids after an update. The given ones take their own order, the others keep
/// their places, and a new one stands by its neighbour.
fn arrange<'a>(present: Vec<&'a str>, given: Vec<&'a str>) -> Vec<&'a str> {
    let mut known = given.iter().filter(|id| present.contains(id));
    let mut order = present.clone();
    for id in order.iter_mut().filter(|id| given.contains(id)) {
        *id = known.next().unwrap_or(id);
    }
    for (index, id) in given.iter().enumerate() {
        if present.contains(id) {
            continue;
        }
        let position_of = |other: &&str| order.iter().position(|placed| placed == other);
        let after_previous = given[..index].last().and_then(position_of).map(|at| at + 1);
        let before_next = || given[index..].iter().find_map(position_of);
        order.insert(
            after_previous.or_else(before_next).unwrap_or(order.len()),
            id,
        );
    }
    order
}

#[cfg(test)]
mod tests {
    #[test]
    fn given_items_take_their_order_and_the_rest_keep_their_places() {
        let arranged = |present: &'static str, given: &'static str| {
            super::arrange(present.split(' ').collect(), given.split(' ').collect()).join(" ")
        };
        assert_eq!(arranged("a b c", "x y"), "a b c x y");
        assert_eq!(arranged("a b c", "c a"), "c b a");
        assert_eq!(arranged("a b c", "x b y"), "a x b y c");
    }
}
