//! The catalog: a copy of the database's course in memory, which pages are served from.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock, RwLock},
};

use quick_cache::sync::Cache;
use sqlx::{SqliteExecutor, types::Json};

use super::{Course, Exercise, Lesson, LessonText, Revision, revision::RevisionRow};
use crate::{
    database::Database,
    i18n::Localized,
    ids::{ExerciseId, RevisionId, UserId},
};

const EARLIER_REVISIONS_KEPT: usize = 500;

/// An exercise of the bank, at its current revision.
pub struct BankEntry {
    pub revision: Arc<Revision>,
    pub owner: Option<UserId>,
    pub archived: bool,
    /// Its words as a search compares them, made on first use.
    pub(super) search_text: OnceLock<String>,
}

impl BankEntry {
    /// Whether anyone may open it.
    pub fn is_public(&self) -> bool {
        !self.archived && !self.revision.exercise.private
    }

    fn is_in(&self, lesson: &Lesson) -> bool {
        self.revision.exercise.lesson.as_ref() == Some(&lesson.id)
    }
}

pub struct LessonEntry {
    pub lesson: Lesson,
    pub fingerprint: String,
    pub owner: Option<UserId>,
    pub text: Localized<LessonText>,
    /// Its public exercises.
    pub exercises: Vec<Arc<Revision>>,
}

pub struct Catalog {
    version: i64,
    /// In teaching order.
    pub lessons: Vec<LessonEntry>,
    pub archived_lessons: Vec<LessonEntry>,
    /// Every exercise, private and archived ones too: in teaching order, then those with no lesson.
    pub bank: Vec<BankEntry>,
    bank_indexes: HashMap<ExerciseId, usize>,
    /// Assignments keep asking these after their exercises have been edited.
    earlier_revisions: Cache<RevisionId, Arc<Revision>>,
}

#[derive(sqlx::FromRow)]
struct LessonRow {
    fingerprint: String,
    content: Json<Lesson>,
    owner_id: Option<UserId>,
    archived: bool,
}

#[derive(sqlx::FromRow)]
struct ExerciseRow {
    #[sqlx(flatten)]
    revision: RevisionRow,
    owner_id: Option<UserId>,
    archived: bool,
}

impl LessonRow {
    fn into_entry(self, bank: &[BankEntry]) -> LessonEntry {
        let Json(lesson) = self.content;
        let parsed = |lang| Some(LessonText::parse(lesson.text.exactly(lang)?));
        LessonEntry {
            text: Localized::from_fn(parsed),
            exercises: bank
                .iter()
                .filter(|entry| entry.is_public() && entry.is_in(&lesson))
                .map(|entry| entry.revision.clone())
                .collect(),
            lesson,
            fingerprint: self.fingerprint,
            owner: self.owner_id,
        }
    }
}

impl ExerciseRow {
    fn into_entry(self) -> BankEntry {
        BankEntry {
            revision: self.revision.into_revision(),
            owner: self.owner_id,
            archived: self.archived,
            search_text: OnceLock::new(),
        }
    }
}

async fn stored_version(executor: impl SqliteExecutor<'_>) -> sqlx::Result<i64> {
    sqlx::query_scalar("SELECT course_version FROM site")
        .fetch_one(executor)
        .await
}

impl Catalog {
    pub async fn load(database: &Database) -> sqlx::Result<Self> {
        let mut snapshot = database.reader().begin().await?;
        let version = stored_version(&mut *snapshot).await?;
        let lessons = sqlx::query_as(
            "SELECT fingerprint, content, owner_id, archived FROM lessons ORDER BY position",
        )
        .fetch_all(&mut *snapshot)
        .await?;
        let exercises = sqlx::query_as(
            "SELECT id, fingerprint, content, owner_id, archived FROM current_revisions
             ORDER BY position",
        )
        .fetch_all(&mut *snapshot)
        .await?;
        Ok(Self::new(version, lessons, exercises))
    }

    fn new(version: i64, lessons: Vec<LessonRow>, exercises: Vec<ExerciseRow>) -> Self {
        let (archived, shown): (Vec<_>, Vec<_>) =
            lessons.into_iter().partition(|lesson| lesson.archived);
        let mut bank: Vec<BankEntry> = exercises.into_iter().map(ExerciseRow::into_entry).collect();
        bank.sort_by_cached_key(|entry| {
            let lesson = shown.iter().position(|lesson| entry.is_in(&lesson.content));
            lesson.unwrap_or(usize::MAX)
        });
        let ids = bank.iter().map(|entry| entry.revision.exercise.id.clone());
        Self {
            version,
            lessons: shown.into_iter().map(|row| row.into_entry(&bank)).collect(),
            archived_lessons: archived
                .into_iter()
                .map(|row| row.into_entry(&bank))
                .collect(),
            bank_indexes: ids.zip(0..).collect(),
            bank,
            earlier_revisions: Cache::new(EARLIER_REVISIONS_KEPT),
        }
    }

    /// All that is not archived, for export.
    pub fn to_course(&self) -> Course {
        let exercises = self.bank.iter().filter(|entry| !entry.archived);
        Course {
            lessons: self
                .lessons
                .iter()
                .map(|entry| entry.lesson.clone())
                .collect(),
            exercises: exercises
                .map(|entry| self.exported(&entry.revision.exercise))
                .collect(),
        }
    }

    /// An exercise as an export holds it: with no lesson if its own is archived.
    pub fn exported(&self, exercise: &Exercise) -> Exercise {
        Exercise {
            lesson: self
                .lesson_of(exercise)
                .map(|entry| entry.lesson.id.clone()),
            ..exercise.clone()
        }
    }

    /// A lesson that is not archived.
    pub fn lesson(&self, id: &str) -> Option<&LessonEntry> {
        self.lessons.iter().find(|entry| entry.lesson.id == id)
    }

    /// A lesson, archived or not.
    pub fn any_lesson(&self, id: &str) -> Option<&LessonEntry> {
        let mut all = self.lessons.iter().chain(&self.archived_lessons);
        all.find(|entry| entry.lesson.id == id)
    }

    pub fn lesson_of(&self, exercise: &Exercise) -> Option<&LessonEntry> {
        self.lesson(exercise.lesson.as_ref()?)
    }

    /// Any exercise of the bank.
    pub fn entry(&self, id: &str) -> Option<&BankEntry> {
        self.bank_indexes.get(id).map(|index| &self.bank[*index])
    }

    pub fn public_exercise(&self, id: &str) -> Option<&Arc<Revision>> {
        let entry = self.entry(id).filter(|entry| entry.is_public())?;
        Some(&entry.revision)
    }

    pub fn public_exercises(&self) -> impl Iterator<Item = &Arc<Revision>> {
        let public = self.bank.iter().filter(|entry| entry.is_public());
        public.map(|entry| &entry.revision)
    }

    /// A revision of an exercise, from memory if it is there.
    pub async fn revision(
        &self,
        database: &Database,
        exercise: &ExerciseId,
        id: RevisionId,
    ) -> sqlx::Result<Arc<Revision>> {
        let stored = Revision::find(database, id);
        match self.entry(exercise) {
            Some(current) if current.revision.id == id => Ok(current.revision.clone()),
            Some(_) => {
                self.earlier_revisions
                    .get_or_insert_async(&id, stored)
                    .await
            }
            None => stored.await,
        }
    }
}

/// The latest catalog, which is replaced whole when the course changes.
pub struct LiveCatalog(RwLock<Arc<Catalog>>);

impl LiveCatalog {
    pub async fn load(database: &Database) -> sqlx::Result<Self> {
        Ok(Self(RwLock::new(Arc::new(Catalog::load(database).await?))))
    }

    pub fn current(&self) -> Arc<Catalog> {
        self.0.read().expect("never poisoned").clone()
    }

    /// Takes in what this process or another has changed.
    pub async fn refresh(&self, database: &Database) -> sqlx::Result<()> {
        if stored_version(database.reader()).await? == self.current().version {
            return Ok(());
        }
        let loaded = Catalog::load(database).await?;
        let mut current = self.0.write().expect("never poisoned");
        if loaded.version > current.version {
            *current = Arc::new(loaded);
        }
        Ok(())
    }
}
