//! The copy of the database's course that pages are served from.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock, RwLock},
};

use quick_cache::sync::Cache;
use sqlx::types::Json;

use super::{Course, Exercise, Lesson, LessonText};
use crate::{
    accounts::UserId,
    database::{Database, lookup},
    engine::teaching::Concept,
    i18n::Localized,
};

const EARLIER_REVISIONS_KEPT: usize = 500;

/// An exercise as it stood at one time. Attempts refer to these.
pub struct Revision {
    pub id: i64,
    pub fingerprint: String,
    pub concept: Concept,
    pub exercise: Exercise,
}

impl Revision {
    pub fn new(id: i64, fingerprint: String, exercise: Exercise) -> Arc<Self> {
        Arc::new(Self {
            id,
            fingerprint,
            concept: exercise.concept(),
            exercise,
        })
    }

    /// Any revision, current or not.
    pub async fn find(database: &Database, id: i64) -> sqlx::Result<Arc<Self>> {
        let found = database
            .look_up(
                lookup!("fingerprint, content", "revisions ON id = given0"),
                serde_json::json!([id]),
            )
            .await?
            .pop();
        let (_, fingerprint, Json(exercise)): (i64, _, _) =
            found.ok_or(sqlx::Error::RowNotFound)?;
        Ok(Self::new(id, fingerprint, exercise))
    }
}

pub struct BankEntry {
    pub revision: Arc<Revision>,
    pub owner: Option<UserId>,
    pub archived: bool,
    pub(super) searched: OnceLock<String>,
}

impl BankEntry {
    pub fn is_public(&self) -> bool {
        !self.archived && !self.revision.exercise.private
    }
}

pub struct LessonEntry {
    pub lesson: Lesson,
    pub fingerprint: String,
    pub owner: Option<UserId>,
    pub text: Localized<LessonText>,
    /// The public ones.
    pub exercises: Vec<Arc<Revision>>,
}

pub struct Catalog {
    version: i64,
    /// In teaching order.
    pub lessons: Vec<LessonEntry>,
    pub archived_lessons: Vec<LessonEntry>,
    /// Every exercise, private and archived ones too: in teaching order, and then those with no lesson.
    pub bank: Vec<BankEntry>,
    places: HashMap<String, usize>,
    /// Assignments keep asking these after their exercises have been edited.
    earlier: Cache<i64, Arc<Revision>>,
}

#[derive(sqlx::FromRow)]
struct Stored<T> {
    id: i64,
    fingerprint: String,
    content: Json<T>,
    owner_id: Option<UserId>,
    archived: bool,
}

async fn version(executor: impl sqlx::SqliteExecutor<'_>) -> sqlx::Result<i64> {
    sqlx::query_scalar("SELECT course_version FROM site")
        .fetch_one(executor)
        .await
}

impl Catalog {
    pub async fn load(database: &Database) -> sqlx::Result<Self> {
        let mut snapshot = database.read().begin().await?;
        let version = version(&mut *snapshot).await?;
        let lessons: Vec<Stored<Lesson>> = sqlx::query_as(
            "SELECT rowid AS id, fingerprint, content, owner_id, archived FROM lessons ORDER BY position",
        )
        .fetch_all(&mut *snapshot)
        .await?;
        let exercises: Vec<Stored<Exercise>> = sqlx::query_as(
            "SELECT id, fingerprint, content, owner_id, archived FROM current_revisions ORDER BY position",
        )
        .fetch_all(&mut *snapshot)
        .await?;

        let entry = |Stored {
                         id,
                         fingerprint,
                         content,
                         owner_id,
                         archived,
                     }: Stored<Exercise>| BankEntry {
            revision: Revision::new(id, fingerprint, content.0),
            owner: owner_id,
            archived,
            searched: OnceLock::new(),
        };
        let mut bank: Vec<BankEntry> = exercises.into_iter().map(entry).collect();
        let is_of = |entry: &BankEntry, lesson: &Lesson| {
            entry.revision.exercise.lesson.as_ref() == Some(&lesson.id)
        };
        bank.sort_by_cached_key(|entry| {
            lessons
                .iter()
                .position(|lesson| !lesson.archived && is_of(entry, &lesson.content))
                .unwrap_or(usize::MAX)
        });
        let entry = |Stored {
                         fingerprint,
                         content: Json(lesson),
                         owner_id,
                         ..
                     }: Stored<Lesson>| LessonEntry {
            text: Localized::from_fn(|lang| {
                lesson
                    .text
                    .exactly(lang)
                    .map(|markdown| LessonText::parse(markdown))
            }),
            exercises: bank
                .iter()
                .filter(|entry| entry.is_public() && is_of(entry, &lesson))
                .map(|entry| entry.revision.clone())
                .collect(),
            lesson,
            fingerprint,
            owner: owner_id,
        };
        let (archived, shown): (Vec<_>, Vec<_>) =
            lessons.into_iter().partition(|lesson| lesson.archived);
        Ok(Self {
            version,
            lessons: shown.into_iter().map(entry).collect(),
            archived_lessons: archived.into_iter().map(entry).collect(),
            places: bank
                .iter()
                .enumerate()
                .map(|(place, entry)| (entry.revision.exercise.id.clone(), place))
                .collect(),
            bank,
            earlier: Cache::new(EARLIER_REVISIONS_KEPT),
        })
    }

    /// All that is not archived.
    pub fn to_course(&self) -> Course {
        let exercise = |entry: &BankEntry| {
            let exercise = &entry.revision.exercise;
            Exercise {
                lesson: self
                    .lesson_of(exercise)
                    .map(|entry| entry.lesson.id.clone()),
                ..exercise.clone()
            }
        };
        Course {
            lessons: self
                .lessons
                .iter()
                .map(|entry| entry.lesson.clone())
                .collect(),
            exercises: self
                .bank
                .iter()
                .filter(|entry| !entry.archived)
                .map(exercise)
                .collect(),
        }
    }

    pub fn lesson(&self, id: &str) -> Option<&LessonEntry> {
        self.lessons.iter().find(|entry| entry.lesson.id == id)
    }

    /// Archived or not.
    pub fn any_lesson(&self, id: &str) -> Option<&LessonEntry> {
        self.lessons
            .iter()
            .chain(&self.archived_lessons)
            .find(|entry| entry.lesson.id == id)
    }

    pub fn lesson_of(&self, exercise: &Exercise) -> Option<&LessonEntry> {
        self.lesson(exercise.lesson.as_ref()?)
    }

    pub fn entry(&self, id: &str) -> Option<&BankEntry> {
        self.places.get(id).map(|place| &self.bank[*place])
    }

    /// One that anyone may open.
    pub fn exercise(&self, id: &str) -> Option<&Arc<Revision>> {
        self.entry(id)
            .filter(|entry| entry.is_public())
            .map(|entry| &entry.revision)
    }

    /// Those that anyone may open.
    pub fn exercises(&self) -> impl Iterator<Item = &Arc<Revision>> {
        self.bank
            .iter()
            .filter(|entry| entry.is_public())
            .map(|entry| &entry.revision)
    }

    pub async fn revision(
        &self,
        database: &Database,
        exercise: &str,
        id: i64,
    ) -> sqlx::Result<Arc<Revision>> {
        match self.entry(exercise) {
            Some(current) if current.revision.id == id => Ok(current.revision.clone()),
            Some(_) => {
                self.earlier
                    .get_or_insert_async(&id, Revision::find(database, id))
                    .await
            }
            None => Revision::find(database, id).await,
        }
    }
}

/// The latest catalog. A request keeps the one that it began with.
pub struct LiveCatalog(RwLock<Arc<Catalog>>);

impl LiveCatalog {
    pub async fn load(database: &Database) -> sqlx::Result<Self> {
        Ok(Self(RwLock::new(Arc::new(Catalog::load(database).await?))))
    }

    pub fn now(&self) -> Arc<Catalog> {
        self.0.read().expect("never poisoned").clone()
    }

    /// Takes in what this process or another has changed.
    pub async fn refresh(&self, database: &Database) -> sqlx::Result<()> {
        if version(database.read()).await? != self.now().version {
            let loaded = Catalog::load(database).await?;
            let mut current = self.0.write().expect("never poisoned");
            if loaded.version > current.version {
                *current = Arc::new(loaded);
            }
        }
        Ok(())
    }
}
