//! The copy of the database's course that pages are served from.

use std::{collections::HashMap, sync::Arc};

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

    pub fn to_course(&self) -> Course {
        let lessons = self.lessons.iter().map(|entry| entry.lesson.clone()).collect();
        Course { lessons, exercises: self.exercises().map(|revision| revision.exercise.clone()).collect() }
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
