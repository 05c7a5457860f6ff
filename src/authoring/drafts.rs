//! Drafts: an editor's fields as they were typed. Each is its author's alone.

use std::sync::Arc;

use sqlx::SqliteConnection;

use super::{ExerciseFields, LessonFields, bank};
use crate::{
    accounts::User,
    clock::{self, Time},
    codes,
    course::{
        Exercise, Lesson, LessonText, Revision,
        catalog::Catalog,
        publishing::{self, Source, Subject},
    },
    database::Database,
    error::{Conflict, Invalid, Result, Unknown, require},
    grading::{self, Key},
    ids::DraftId,
    site::Site,
    text,
};

const MOST_DRAFTS: i64 = 500;
const MOST_FILES_AT_ONCE: usize = 100;

#[derive(Clone, PartialEq)]
pub enum Fields {
    Exercise(Box<ExerciseFields>),
    Lesson(Box<LessonFields>),
}

/// What a draft's fields make, once they have passed validation.
pub enum Item {
    Exercise(Box<Exercise>, Arc<Key>),
    Lesson(Lesson),
}

#[derive(sqlx::FromRow)]
pub struct Draft {
    pub id: DraftId,
    pub subject: Subject,
    /// The item that publishing replaces.
    pub item_id: Option<String>,
    /// That item's fingerprint when the draft was begun.
    base: Option<String>,
    /// Counts saves, so that one window cannot overwrite another unawares.
    pub version: i64,
    fields: String,
    pub saved_at: Time,
}

/// A published item that a draft is a change to.
struct Original<'a> {
    id: &'a str,
    fingerprint: &'a str,
}

impl Fields {
    fn subject(&self) -> Subject {
        match self {
            Self::Exercise(_) => Subject::Exercise,
            Self::Lesson(_) => Subject::Lesson,
        }
    }

    fn to_json(&self) -> String {
        let json = match self {
            Self::Exercise(fields) => serde_json::to_string(fields),
            Self::Lesson(fields) => serde_json::to_string(fields),
        };
        json.expect("fields are plain data")
    }

    /// The fields of a published item.
    fn of(catalog: &Catalog, subject: Subject, id: &str) -> Result<Self> {
        let fields = match subject {
            Subject::Exercise => {
                let entry = catalog.entry(id).ok_or(Unknown::NotFound)?;
                Self::Exercise(ExerciseFields::of(&entry.revision.exercise).into())
            }
            Subject::Lesson => {
                let entry = catalog.any_lesson(id).ok_or(Unknown::NotFound)?;
                Self::Lesson(LessonFields::of(&entry.lesson).into())
            }
        };
        Ok(fields)
    }

    /// What a draft goes by: its title, or else its program.
    pub fn name(&self) -> String {
        let names = match self {
            Self::Exercise(fields) => {
                vec![
                    fields.title_uk.clone(),
                    fields.title_ru.clone(),
                    text::tidy(&fields.source),
                ]
            }
            Self::Lesson(fields) => [&fields.text_uk, &fields.text_ru]
                .map(|text| LessonText::parse(text).title)
                .into(),
        };
        names
            .into_iter()
            .find(|name| !name.trim().is_empty())
            .unwrap_or_default()
    }
}

async fn insert(
    connection: &mut SqliteConnection,
    author: &User,
    fields: &Fields,
    original: Option<Original<'_>>,
) -> Result<DraftId> {
    let count: i64 = sqlx::query_scalar("SELECT count(*) FROM drafts WHERE author_id = ?")
        .bind(author.id)
        .fetch_one(&mut *connection)
        .await?;
    require(count < MOST_DRAFTS, Conflict::ManyDrafts)?;
    let id = sqlx::query_scalar(
        "INSERT INTO drafts (author_id, subject, item_id, base, fields, saved_at) VALUES (?, ?, ?, ?, ?, ?)
         RETURNING id",
    )
    .bind(author.id)
    .bind(fields.subject())
    .bind(original.as_ref().map(|original| original.id))
    .bind(original.as_ref().map(|original| original.fingerprint))
    .bind(fields.to_json())
    .bind(clock::now())
    .fetch_one(connection)
    .await?;
    Ok(id)
}

/// Begins a draft of a new item.
pub async fn begin(database: &Database, author: &User, fields: &Fields) -> Result<DraftId> {
    let mut transaction = database.begin().await?;
    let id = insert(&mut transaction, author, fields, None).await?;
    transaction.commit().await?;
    Ok(id)
}

/// Begins a draft for each file, and one for a pasted program: all of them or none.
pub async fn begin_exercises(
    database: &Database,
    author: &User,
    mut files: Vec<ExerciseFields>,
    pasted: &str,
) -> Result<Vec<DraftId>> {
    require(files.len() <= MOST_FILES_AT_ONCE, Invalid::ManyFiles)?;
    if files.is_empty() || !pasted.trim().is_empty() {
        files.push(ExerciseFields {
            source: pasted.to_owned(),
            ..ExerciseFields::default()
        });
    }
    let mut transaction = database.begin().await?;
    let mut ids = Vec::new();
    for fields in files {
        ids.push(
            insert(
                &mut transaction,
                author,
                &Fields::Exercise(fields.into()),
                None,
            )
            .await?,
        );
    }
    transaction.commit().await?;
    Ok(ids)
}

/// Begins a draft of a new item that is a copy of a published one.
pub async fn copy(site: &Site, author: &User, subject: Subject, id: &str) -> Result<DraftId> {
    let mut fields = Fields::of(&site.catalog.current(), subject, id)?;
    if let Fields::Exercise(fields) = &mut fields {
        fields.public = false;
        // Or the lesson would show the exercise twice.
        fields.lesson.clear();
    }
    begin(&site.database, author, &fields).await
}

/// The author's draft of a published item, which is begun if there is none.
pub async fn resume(site: &Site, author: &User, subject: Subject, id: &str) -> Result<DraftId> {
    let catalog = site.catalog.current();
    bank::check_may_change(&catalog, author, subject, id)?;
    let mut transaction = site.database.begin().await?;
    let begun = sqlx::query_scalar(
        "SELECT id FROM drafts WHERE author_id = ? AND subject = ? AND item_id = ?",
    )
    .bind(author.id)
    .bind(subject)
    .bind(id)
    .fetch_optional(&mut *transaction)
    .await?;
    if let Some(draft) = begun {
        return Ok(draft);
    }
    let original = Original {
        id,
        fingerprint: bank::published(&catalog, subject, id)?.fingerprint,
    };
    let draft = insert(
        &mut transaction,
        author,
        &Fields::of(&catalog, subject, id)?,
        Some(original),
    )
    .await?;
    transaction.commit().await?;
    Ok(draft)
}

/// Makes the drafts of a revision public as it has become, so that publishing one does not undo that.
pub(super) async fn follow_into_course(
    connection: &mut SqliteConnection,
    private: &Revision,
    public_fingerprint: &str,
) -> sqlx::Result<()> {
    sqlx::query(
        "UPDATE drafts SET base = ?, fields = json_set(fields, '$.public', json('true')), version = version + 1
         WHERE subject = 'exercise' AND item_id = ? AND base = ?",
    )
    .bind(public_fingerprint)
    .bind(&private.exercise.id)
    .bind(&private.fingerprint)
    .execute(connection)
    .await?;
    Ok(())
}

/// An author's drafts, the latest first.
pub async fn of(database: &Database, author: &User) -> sqlx::Result<Vec<Draft>> {
    sqlx::query_as("SELECT * FROM drafts WHERE author_id = ? ORDER BY saved_at DESC, id")
        .bind(author.id)
        .fetch_all(database.reader())
        .await
}

impl Draft {
    pub async fn find(database: &Database, author: &User, id: DraftId) -> Result<Self> {
        let draft = sqlx::query_as("SELECT * FROM drafts WHERE id = ? AND author_id = ?")
            .bind(id)
            .bind(author.id)
            .fetch_optional(database.reader())
            .await?;
        Ok(draft.ok_or(Unknown::NotFound)?)
    }

    pub fn fields(&self) -> Result<Fields> {
        let fields = match self.subject {
            Subject::Exercise => serde_json::from_str(&self.fields).map(Fields::Exercise),
            Subject::Lesson => serde_json::from_str(&self.fields).map(Fields::Lesson),
        };
        Ok(fields.map_err(anyhow::Error::from)?)
    }

    /// The id of the item that it will be.
    pub fn item_id_or_new(&self) -> String {
        let new_id = || format!("x{}", codes::random(7).to_lowercase());
        self.item_id.clone().unwrap_or_else(new_id)
    }

    /// The fingerprint of what someone else has published since this draft was begun.
    pub fn overtaken_by<'a>(&self, catalog: &'a Catalog) -> Option<&'a str> {
        let current = bank::published(catalog, self.subject, self.item_id.as_ref()?)
            .ok()?
            .fingerprint;
        (self.base.as_deref() != Some(current)).then_some(current)
    }

    /// Saves fields from a window that last saw this version. What is already stored is no conflict.
    pub async fn save(&mut self, database: &Database, version: i64, fields: &Fields) -> Result<()> {
        let json = fields.to_json();
        if json == self.fields {
            return Ok(());
        }
        let updated = sqlx::query(
            "UPDATE drafts SET fields = ?, version = version + 1, saved_at = ? WHERE id = ? AND version = ?",
        )
        .bind(&json)
        .bind(clock::now())
        .bind(self.id)
        .bind(version)
        .execute(database.writer())
        .await?;
        require(updated.rows_affected() > 0, Conflict::DraftChanged)?;
        self.version = version + 1;
        self.fields = json;
        Ok(())
    }

    pub async fn discard(&self, executor: impl sqlx::SqliteExecutor<'_>) -> Result<()> {
        let deleted = sqlx::query("DELETE FROM drafts WHERE id = ?")
            .bind(self.id)
            .execute(executor)
            .await?;
        require(deleted.rows_affected() > 0, Unknown::NotFound)
    }

    /// Puts an item in the draft's place. `replacing` is the fingerprint of a newer version that the
    /// author has agreed to overwrite.
    pub async fn publish(
        &self,
        site: &Site,
        author: &User,
        item: &Item,
        replacing: Option<&str>,
    ) -> Result<()> {
        let mut transaction = site.database.begin().await?;
        if let Some(id) = &self.item_id {
            bank::check_may_change(&site.catalog.current(), author, self.subject, id)?;
            let current =
                publishing::current_fingerprint(&mut transaction, self.subject, id).await?;
            require(
                current == self.base || current.as_deref() == replacing,
                Conflict::PublishedMeanwhile,
            )?;
        }
        self.discard(&mut *transaction).await?;
        let source = Source::Editor(author.id);
        match item {
            Item::Exercise(exercise, key) => {
                publishing::put_exercise(&mut transaction, exercise, source).await?;
                grading::insert_validated(&mut transaction, exercise, key).await?
            }
            Item::Lesson(lesson) => {
                publishing::put_lesson(&mut transaction, lesson, source).await?
            }
        }
        publishing::announce(&mut transaction).await?;
        transaction.commit().await?;
        Ok(site.refresh_catalog().await?)
    }
}
