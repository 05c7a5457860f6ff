//! Drafts, each its author's alone, and publishing them.

use serde::{Serialize, de::DeserializeOwned};
use sqlx::types::Json;

use crate::{
    accounts::{User, UserId},
    codes,
    course::{
        Exercise, Lesson,
        publishing::{self, Source, Subject},
        store::Catalog,
    },
    database::Database,
    error::{Error, Result, require},
};

const MOST_DRAFTS: i64 = 500;

#[derive(sqlx::FromRow)]
pub struct Draft {
    pub id: i64,
    pub subject: Subject,
    /// The item that publishing replaces.
    pub item_id: Option<String>,
    base: Option<String>,
    pub version: i64,
    fields: String,
    pub saved_at: i64,
}

pub enum Item {
    Exercise(Box<Exercise>),
    Lesson(Lesson),
}

/// The owner and the fingerprint of a published item.
fn published<'a>(
    catalog: &'a Catalog,
    subject: Subject,
    id: &str,
) -> Result<(Option<UserId>, &'a str)> {
    let found = match subject {
        Subject::Exercise => catalog
            .entry(id)
            .map(|entry| (entry.owner, entry.revision.fingerprint.as_str())),
        Subject::Lesson => catalog
            .any_lesson(id)
            .map(|entry| (entry.owner, entry.fingerprint.as_str())),
    };
    found.ok_or(Error::Missing)
}

pub fn check_may_change(catalog: &Catalog, user: &User, subject: Subject, id: &str) -> Result<()> {
    require(
        user.may_change(published(catalog, subject, id)?.0),
        Error::Forbidden("not-owner"),
    )
}

async fn insert(
    database: &Database,
    author: &User,
    subject: Subject,
    item: Option<(&str, &str)>,
    fields: &impl Serialize,
) -> Result<i64> {
    let inserted = sqlx::query(
        "INSERT INTO drafts (author_id, subject, item_id, base, fields) SELECT ?1, ?2, ?3, ?4, ?5
         WHERE (SELECT count(*) FROM drafts WHERE author_id = ?1) < ?6",
    )
    .bind(author.id)
    .bind(subject)
    .bind(item.map(|(id, _)| id))
    .bind(item.map(|(_, base)| base))
    .bind(Json(fields))
    .bind(MOST_DRAFTS)
    .execute(database.writer())
    .await?;
    require(inserted.rows_affected() > 0, Error::Conflict("many-drafts"))
        .map(|()| inserted.last_insert_rowid())
}

/// A draft of a new item. Returns its id.
pub async fn begin(
    database: &Database,
    author: &User,
    subject: Subject,
    fields: &impl Serialize,
) -> Result<i64> {
    insert(database, author, subject, None, fields).await
}

/// A draft of a published item: the one that the author already has, or else a new one with these fields.
pub async fn resume(
    database: &Database,
    catalog: &Catalog,
    author: &User,
    subject: Subject,
    id: &str,
    fields: &impl Serialize,
) -> Result<i64> {
    check_may_change(catalog, author, subject, id)?;
    let query = sqlx::query_scalar(
        "SELECT id FROM drafts WHERE author_id = ? AND subject = ? AND item_id = ?",
    );
    match query
        .bind(author.id)
        .bind(subject)
        .bind(id)
        .fetch_optional(database.read())
        .await?
    {
        Some(draft) => Ok(draft),
        None => {
            insert(
                database,
                author,
                subject,
                Some((id, published(catalog, subject, id)?.1)),
                fields,
            )
            .await
        }
    }
}

/// The latest first.
pub async fn of(database: &Database, author: &User) -> sqlx::Result<Vec<Draft>> {
    sqlx::query_as("SELECT * FROM drafts WHERE author_id = ? ORDER BY saved_at DESC, id")
        .bind(author.id)
        .fetch_all(database.read())
        .await
}

impl Draft {
    pub async fn find(database: &Database, author: &User, id: i64) -> Result<Self> {
        let query = sqlx::query_as("SELECT * FROM drafts WHERE id = ? AND author_id = ?");
        query
            .bind(id)
            .bind(author.id)
            .fetch_optional(database.read())
            .await?
            .ok_or(Error::Missing)
    }

    pub fn fields<T: DeserializeOwned + Default>(&self) -> T {
        serde_json::from_str(&self.fields).unwrap_or_default()
    }

    /// The id of the item that it will be.
    pub fn item_id_or_new(&self) -> String {
        self.item_id
            .clone()
            .unwrap_or_else(|| format!("x{}", codes::random(7).to_lowercase()))
    }

    /// The fingerprint of what someone else has published since this draft was begun.
    pub fn overtaken_by<'a>(&self, catalog: &'a Catalog) -> Option<&'a str> {
        let (_, current) = published(catalog, self.subject, self.item_id.as_ref()?).ok()?;
        (self.base.as_deref() != Some(current)).then_some(current)
    }

    /// `version` is the one that the window last saw. Sending what is already stored is no conflict.
    pub async fn save(
        &mut self,
        database: &Database,
        version: i64,
        fields: &impl Serialize,
    ) -> Result<()> {
        let fields = serde_json::to_string(fields).map_err(anyhow::Error::from)?;
        if fields != self.fields {
            let update = sqlx::query(
                "UPDATE drafts SET fields = ?, version = version + 1, saved_at = unixepoch() WHERE id = ? AND version = ?",
            );
            let updated = update
                .bind(&fields)
                .bind(self.id)
                .bind(version)
                .execute(database.writer())
                .await?;
            require(
                updated.rows_affected() > 0,
                Error::Conflict("draft-changed"),
            )?;
            (self.version, self.fields) = (version + 1, fields);
        }
        Ok(())
    }

    pub async fn discard(&self, database: &Database) -> sqlx::Result<()> {
        sqlx::query("DELETE FROM drafts WHERE id = ?")
            .bind(self.id)
            .execute(database.writer())
            .await
            .map(drop)
    }

    /// The item has been validated. `replacing` is the fingerprint of a newer version that the author agreed to overwrite.
    pub async fn publish(
        &self,
        database: &Database,
        catalog: &Catalog,
        author: &User,
        item: &Item,
        replacing: Option<&str>,
    ) -> Result<()> {
        let (mut transaction, source) = (database.write().await?, Source::Editor(author.id));
        if let Some(id) = &self.item_id {
            check_may_change(catalog, author, self.subject, id)?;
            let current = publishing::current(&mut transaction, self.subject, id).await?;
            require(
                current == self.base || current.as_deref() == replacing,
                Error::Conflict("published-meanwhile"),
            )?;
        }
        let deleted = sqlx::query("DELETE FROM drafts WHERE id = ?")
            .bind(self.id)
            .execute(&mut *transaction)
            .await?;
        require(deleted.rows_affected() > 0, Error::Missing)?;
        match item {
            Item::Exercise(exercise) => {
                publishing::put_exercise(&mut transaction, exercise, source).await?
            }
            Item::Lesson(lesson) => {
                publishing::put_lesson(&mut transaction, lesson, source).await?
            }
        }
        publishing::announce(&mut transaction).await?;
        Ok(transaction.commit().await?)
    }
}
