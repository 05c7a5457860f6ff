//! The course in the database, and the copy of it that pages are served from.

use std::{collections::HashMap, sync::Arc};

use sha2::{Digest, Sha256};
use sqlx::types::Json;

use super::{Course, Exercise, Lesson, LessonText};
use crate::{database::Database, i18n::Localized};

/// An exercise as it stood at one time. Attempts refer to these.
pub struct Revision {
    pub id: i64,
    pub exercise: Exercise,
}

pub struct LessonEntry {
    pub lesson: Lesson,
    pub text: Localized<LessonText>,
    pub exercises: Vec<Arc<Revision>>,
}

/// All that is published, in teaching order.
pub struct Catalog {
    pub lessons: Vec<LessonEntry>,
    exercises: HashMap<String, Arc<Revision>>,
}

fn fingerprint(content: &str) -> String {
    hex::encode(Sha256::digest(content))
}

/// Brings the database up to the bundled course. An item whose content is no longer what the last
/// bundle put there has been edited, and is left alone.
pub async fn install(database: &Database, course: &Course) -> anyhow::Result<()> {
    let mut transaction = database.write().await?;
    sqlx::query("UPDATE lessons SET archived = 1 WHERE bundled = fingerprint").execute(&mut *transaction).await?;
    for (position, lesson) in (0_i64..).zip(&course.lessons) {
        let content = serde_json::to_string(lesson)?;
        sqlx::query(
            "INSERT INTO lessons (id, position, content, fingerprint, bundled) VALUES (?1, ?2, ?3, ?4, ?4)
             ON CONFLICT (id) DO UPDATE SET position = ?2, content = ?3, fingerprint = ?4, bundled = ?4, archived = 0
             WHERE bundled = fingerprint",
        )
        .bind(&lesson.id)
        .bind(position)
        .bind(&content)
        .bind(fingerprint(&content))
        .execute(&mut *transaction)
        .await?;
    }

    let stored: Vec<(String, Option<String>, String)> =
        sqlx::query_as("SELECT exercise_id, bundled, fingerprint FROM current_revisions")
            .fetch_all(&mut *transaction)
            .await?;
    let stored: HashMap<String, (Option<String>, String)> =
        stored.into_iter().map(|(id, bundled, current)| (id, (bundled, current))).collect();
    sqlx::query("UPDATE exercises SET archived = 1 WHERE id IN (SELECT exercise_id FROM current_revisions WHERE bundled = fingerprint)")
        .execute(&mut *transaction)
        .await?;
    for (position, exercise) in (0_i64..).zip(&course.exercises) {
        let content = serde_json::to_string(exercise)?;
        let (new, known) = (fingerprint(&content), stored.get(&exercise.id));
        if known.is_some_and(|(bundled, current)| bundled.as_ref() != Some(current)) {
            continue;
        }
        sqlx::query(
            "INSERT INTO exercises (id, position, bundled) VALUES (?1, ?2, ?3)
             ON CONFLICT (id) DO UPDATE SET position = ?2, bundled = ?3, archived = 0",
        )
        .bind(&exercise.id)
        .bind(position)
        .bind(&new)
        .execute(&mut *transaction)
        .await?;
        if known.is_none_or(|(_, current)| *current != new) {
            sqlx::query("INSERT INTO revisions (exercise_id, content, fingerprint) VALUES (?, ?, ?)")
                .bind(&exercise.id)
                .bind(&content)
                .bind(&new)
                .execute(&mut *transaction)
                .await?;
        }
    }
    Ok(transaction.commit().await?)
}

impl Catalog {
    pub async fn load(database: &Database) -> sqlx::Result<Self> {
        let revisions: Vec<(i64, Json<Exercise>)> =
            sqlx::query_as("SELECT id, content FROM current_revisions WHERE NOT archived ORDER BY position")
                .fetch_all(database.read())
                .await?;
        let revisions: Vec<Arc<Revision>> =
            revisions.into_iter().map(|(id, Json(exercise))| Arc::new(Revision { id, exercise })).collect();
        let lessons: Vec<Json<Lesson>> =
            sqlx::query_scalar("SELECT content FROM lessons WHERE NOT archived ORDER BY position")
                .fetch_all(database.read())
                .await?;
        let entry = |Json(lesson): Json<Lesson>| LessonEntry {
            text: Localized::from_fn(|lang| lesson.text.exactly(lang).map(|markdown| LessonText::parse(markdown))),
            exercises: revisions.iter().filter(|revision| revision.exercise.lesson == lesson.id).cloned().collect(),
            lesson,
        };
        let lessons = lessons.into_iter().map(entry).collect();
        Ok(Self {
            lessons,
            exercises: revisions.into_iter().map(|revision| (revision.exercise.id.clone(), revision)).collect(),
        })
    }

    pub fn lesson(&self, id: &str) -> Option<&LessonEntry> {
        self.lessons.iter().find(|entry| entry.lesson.id == id)
    }

    pub fn exercise(&self, id: &str) -> Option<&Arc<Revision>> {
        self.exercises.get(id)
    }

    pub fn exercises(&self) -> impl Iterator<Item = &Arc<Revision>> {
        self.lessons.iter().flat_map(|entry| &entry.exercises)
    }

    /// Any revision of an exercise, current or not.
    pub async fn revision(&self, database: &Database, exercise: &str, id: i64) -> sqlx::Result<Arc<Revision>> {
        if let Some(current) = self.exercise(exercise).filter(|current| current.id == id) {
            return Ok(current.clone());
        }
        let Json(exercise) = sqlx::query_scalar("SELECT content FROM revisions WHERE id = ?")
            .bind(id)
            .fetch_one(database.read())
            .await?;
        Ok(Arc::new(Revision { id, exercise }))
    }
}
