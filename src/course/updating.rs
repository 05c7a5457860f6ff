//! Puts courses into the database: the bundled one at each start, and imported ones.

use std::{collections::HashMap, path::Path};

use anyhow::{Context, Result};
use sqlx::{SqliteConnection, types::Json};

use super::{
    Course, files, fingerprint,
    publishing::{self, Source},
};
use crate::{accounts::UserId, database::Database};

/// Counts of lessons and exercises.
#[derive(Default, serde::Serialize)]
pub struct Changes {
    pub added: usize,
    pub changed: usize,
    pub unchanged: usize,
}

/// What the database holds of one lesson or exercise.
#[derive(sqlx::FromRow)]
struct Stored {
    id: String,
    lesson: Option<String>,
    fingerprint: String,
    /// What the bundled course last put there. An item that is no longer that has been edited.
    bundled: Option<String>,
    archived: bool,
}

/// Opens the database, with the bundled course in it.
pub async fn open(folder: &Path) -> Result<Database> {
    let (database, bundled) = (
        Database::open(folder).await?,
        files::read(&files::bundled()),
    );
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
    if sqlx::query("SELECT 1 FROM bundle WHERE fingerprint = ?")
        .bind(&whole)
        .fetch_optional(database.read())
        .await?
        .is_some()
    {
        return Ok(());
    }
    let mut transaction = database.write().await?;
    // What the bundle still has comes back below.
    sqlx::query(
        "UPDATE lessons SET archived = 1 WHERE bundled = fingerprint AND NOT archived;
         UPDATE exercises SET archived = 1 WHERE id IN (SELECT exercise_id FROM current_revisions WHERE bundled = fingerprint AND NOT archived);
         DELETE FROM bundle;
         INSERT INTO bundle VALUES (?)",
    )
    .bind(&whole)
    .execute(&mut *transaction)
    .await?;
    put(&mut transaction, course, Source::Bundle).await?;
    // A lesson that the bundle has dropped stays for as long as an edited or imported exercise is in it.
    sqlx::query("UPDATE lessons SET archived = 0 WHERE archived = 1 AND id IN (SELECT content ->> 'lesson' FROM current_revisions WHERE NOT archived)")
        .execute(&mut *transaction)
        .await?;
    transaction.commit().await
}

/// All or nothing.
pub async fn import(
    database: &Database,
    course: &Course,
    author: Option<UserId>,
) -> sqlx::Result<Changes> {
    let mut transaction = database.write().await?;
    let changes = put(&mut transaction, course, Source::Import(author)).await?;
    transaction.commit().await?;
    Ok(changes)
}

impl Changes {
    /// Counts an item, and returns whether to store it.
    fn note(&mut self, stored: Option<&Stored>, new: &str, source: Source) -> bool {
        match stored {
            Some(stored)
                if source == Source::Bundle
                    && stored.bundled.as_ref() != Some(&stored.fingerprint) =>
            {
                return false;
            }
            Some(stored) if stored.fingerprint == new && !stored.archived => {
                self.unchanged += 1;
                return false;
            }
            Some(_) => self.changed += 1,
            None => self.added += 1,
        }
        true
    }
}

async fn put(
    connection: &mut SqliteConnection,
    course: &Course,
    source: Source,
) -> sqlx::Result<Changes> {
    let mut changes = Changes::default();
    let lessons: Vec<Stored> = sqlx::query_as(
        "SELECT id, NULL AS lesson, fingerprint, bundled, archived FROM lessons ORDER BY position",
    )
    .fetch_all(&mut *connection)
    .await?;
    for lesson in &course.lessons {
        if changes.note(
            lessons.iter().find(|stored| stored.id == lesson.id),
            &fingerprint(lesson),
            source,
        ) {
            publishing::put_lesson(connection, lesson, source).await?;
        }
    }
    let order = arrange(
        lessons.iter().map(|stored| stored.id.as_str()).collect(),
        course
            .lessons
            .iter()
            .map(|lesson| lesson.id.as_str())
            .collect(),
    );
    sqlx::query("UPDATE lessons SET position = key FROM json_each(?) WHERE value = lessons.id")
        .bind(Json(order))
        .execute(&mut *connection)
        .await?;

    let exercises: Vec<Stored> = sqlx::query_as(
        "SELECT exercise_id AS id, content ->> 'lesson' AS lesson, fingerprint, bundled, archived FROM current_revisions ORDER BY position",
    )
    .fetch_all(&mut *connection)
    .await?;
    let by_id: HashMap<&str, &Stored> = exercises
        .iter()
        .map(|stored| (stored.id.as_str(), stored))
        .collect();
    for given in course
        .exercises
        .chunk_by(|one, other| one.lesson == other.lesson)
    {
        for exercise in given {
            if changes.note(
                by_id.get(exercise.id.as_str()).copied(),
                &fingerprint(exercise),
                source,
            ) {
                publishing::put_exercise(connection, exercise, source).await?;
            }
        }
        let present = exercises
            .iter()
            .filter(|stored| stored.lesson == given[0].lesson)
            .map(|stored| stored.id.as_str());
        let order = arrange(
            present.collect(),
            given.iter().map(|exercise| exercise.id.as_str()).collect(),
        );
        sqlx::query(
            "UPDATE exercises SET position = key FROM json_each(?) WHERE value = exercises.id",
        )
        .bind(Json(order))
        .execute(&mut *connection)
        .await?;
    }
    publishing::announce(connection).await?;
    Ok(changes)
}

/// The given items take their own order. The others keep their places, and a new one stands by its neighbour.
fn arrange<'a>(present: Vec<&'a str>, given: Vec<&'a str>) -> Vec<&'a str> {
    let mut known = given.iter().filter(|id| present.contains(id));
    let mut order: Vec<&str> = present
        .iter()
        .map(|id| {
            *if given.contains(id) {
                known.next().unwrap_or(id)
            } else {
                id
            }
        })
        .collect();
    for (index, id) in given
        .iter()
        .enumerate()
        .filter(|(_, id)| !present.contains(id))
    {
        let place = |other: &&str| order.iter().position(|placed| placed == other);
        let after_previous = given[..index]
            .last()
            .and_then(place)
            .map(|previous| previous + 1);
        order.insert(
            after_previous
                .or_else(|| given[index..].iter().find_map(place))
                .unwrap_or(order.len()),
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
