//! Puts courses into the database: the bundled one at each start, and imported ones.

use std::{collections::HashMap, path::Path};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use sqlx::SqliteConnection;

use super::{Course, files};
use crate::database::Database;

/// Counts of lessons and exercises.
#[derive(Default)]
pub struct Changes {
    pub added: usize,
    pub changed: usize,
    pub unchanged: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Bundle,
    Import,
}

/// What the database holds of one lesson or exercise.
#[derive(sqlx::FromRow)]
struct Stored {
    id: String,
    fingerprint: String,
    /// What the bundled course last put there. An item that is no longer that has been edited.
    bundled: Option<String>,
}

fn fingerprint(content: &str) -> String {
    hex::encode(Sha256::digest(content))
}

/// Opens the database, with the bundled course in it.
pub async fn open(folder: &Path) -> Result<Database> {
    let (database, bundled) = (Database::open(folder).await?, files::read(&files::bundled()));
    if let Some(problem) = bundled.problems.first() {
        anyhow::bail!("the bundled course is broken: {problem}");
    }
    install(&database, &bundled.course).await.context("cannot install the bundled course")?;
    Ok(database)
}

/// Brings the database up to the bundled course, leaving edited items alone.
pub async fn install(database: &Database, course: &Course) -> Result<()> {
    let whole = fingerprint(&serde_json::to_string(&(&course.lessons, &course.exercises))?);
    let mut transaction = database.write().await?;
    if sqlx::query("SELECT 1 FROM bundle WHERE fingerprint = ?")
        .bind(&whole)
        .fetch_optional(&mut *transaction)
        .await?
        .is_some()
    {
        return Ok(());
    }
    // What the bundle still has comes back below.
    sqlx::query(
        "UPDATE lessons SET archived = 1 WHERE bundled = fingerprint;
         UPDATE exercises SET archived = 1 WHERE id IN (SELECT exercise_id FROM current_revisions WHERE bundled = fingerprint);
         DELETE FROM bundle;
         INSERT INTO bundle VALUES (?)",
    )
    .bind(&whole)
    .execute(&mut *transaction)
    .await?;
    put(&mut transaction, course, Source::Bundle).await?;
    Ok(transaction.commit().await?)
}

/// All or nothing.
pub async fn import(database: &Database, course: &Course) -> Result<Changes> {
    let mut transaction = database.write().await?;
    let changes = put(&mut transaction, course, Source::Import).await?;
    transaction.commit().await?;
    Ok(changes)
}

impl Changes {
    /// Counts an item. Returns whether its content is new, or `None` if it is to be left alone.
    fn note(&mut self, stored: Option<&Stored>, new: &str, source: Source) -> Option<bool> {
        match stored {
            Some(stored) if source == Source::Bundle && stored.bundled.as_ref() != Some(&stored.fingerprint) => {
                return None;
            }
            Some(stored) if stored.fingerprint == new => self.unchanged += 1,
            Some(_) => self.changed += 1,
            None => self.added += 1,
        }
        Some(stored.is_none_or(|stored| stored.fingerprint != new))
    }
}

async fn put(connection: &mut SqliteConnection, course: &Course, source: Source) -> Result<Changes> {
    let mut changes = Changes::default();
    let lessons: Vec<Stored> = sqlx::query_as("SELECT id, fingerprint, bundled FROM lessons ORDER BY position")
        .fetch_all(&mut *connection)
        .await?;
    for lesson in &course.lessons {
        let content = serde_json::to_string(lesson)?;
        let new = fingerprint(&content);
        if changes.note(lessons.iter().find(|stored| stored.id == lesson.id), &new, source).is_some() {
            sqlx::query(
                "INSERT INTO lessons (id, position, content, fingerprint, bundled) VALUES (?1, 0, ?2, ?3, ?4)
                 ON CONFLICT (id) DO UPDATE SET content = ?2, fingerprint = ?3, bundled = coalesce(?4, bundled), archived = 0",
            )
            .bind(&lesson.id)
            .bind(&content)
            .bind(&new)
            .bind((source == Source::Bundle).then_some(&new))
            .execute(&mut *connection)
            .await?;
        }
    }
    let order = arrange(
        lessons.iter().map(|stored| stored.id.as_str()).collect(),
        course.lessons.iter().map(|lesson| lesson.id.as_str()).collect(),
    );
    sqlx::query("UPDATE lessons SET position = key FROM json_each(?) WHERE value = lessons.id")
        .bind(serde_json::to_string(&order)?)
        .execute(&mut *connection)
        .await?;

    let exercises: Vec<Stored> =
        sqlx::query_as("SELECT exercise_id AS id, fingerprint, bundled FROM current_revisions")
            .fetch_all(&mut *connection)
            .await?;
    let exercises: HashMap<&str, &Stored> = exercises.iter().map(|stored| (stored.id.as_str(), stored)).collect();
    for lesson in &course.lessons {
        let present: Vec<String> = sqlx::query_scalar(
            "SELECT exercise_id FROM current_revisions WHERE content ->> 'lesson' = ? ORDER BY position",
        )
        .bind(&lesson.id)
        .fetch_all(&mut *connection)
        .await?;
        let given = || course.exercises.iter().filter(|exercise| exercise.lesson == lesson.id);
        for exercise in given() {
            let content = serde_json::to_string(exercise)?;
            let new = fingerprint(&content);
            let Some(is_new) = changes.note(exercises.get(exercise.id.as_str()).copied(), &new, source) else {
                continue;
            };
            sqlx::query(
                "INSERT INTO exercises (id, position, bundled) VALUES (?1, 0, ?2)
                 ON CONFLICT (id) DO UPDATE SET bundled = coalesce(?2, bundled), archived = 0",
            )
            .bind(&exercise.id)
            .bind((source == Source::Bundle).then_some(&new))
            .execute(&mut *connection)
            .await?;
            if is_new {
                let revision =
                    sqlx::query("INSERT INTO revisions (exercise_id, content, fingerprint) VALUES (?, ?, ?)");
                revision.bind(&exercise.id).bind(&content).bind(&new).execute(&mut *connection).await?;
            }
        }
        let order = arrange(
            present.iter().map(String::as_str).collect(),
            given().map(|exercise| exercise.id.as_str()).collect(),
        );
        sqlx::query("UPDATE exercises SET position = key FROM json_each(?) WHERE value = exercises.id")
            .bind(serde_json::to_string(&order)?)
            .execute(&mut *connection)
            .await?;
    }
    // A lesson that the bundle has dropped stays for as long as an edited or imported exercise is in it.
    sqlx::query("UPDATE lessons SET archived = 0 WHERE id IN (SELECT content ->> 'lesson' FROM current_revisions WHERE NOT archived)").execute(connection).await?;
    Ok(changes)
}

/// The given items take their own order. The others keep their places, and a new one stands by its neighbour.
fn arrange<'a>(present: Vec<&'a str>, given: Vec<&'a str>) -> Vec<&'a str> {
    let mut known = given.iter().filter(|id| present.contains(id));
    let mut order: Vec<&str> =
        present.iter().map(|id| *if given.contains(id) { known.next().unwrap_or(id) } else { id }).collect();
    for (index, id) in given.iter().enumerate().filter(|(_, id)| !present.contains(id)) {
        let place = |other: &&str| order.iter().position(|placed| placed == other);
        let after_previous = given[..index].last().and_then(place).map(|previous| previous + 1);
        order.insert(after_previous.or_else(|| given[index..].iter().find_map(place)).unwrap_or(order.len()), id);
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
