//! A class, as its instructors make and change it.

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::{JOIN_CODE_LENGTH, checked_name};
use crate::{
    accounts::{Role, User, directory},
    clock, codes,
    database::Database,
    edit::Edit,
    error::{Conflict, Invalid, Result, Unknown, require},
    ids::{ClassId, UserId},
    text,
};

/// A class that the caller teaches. Only `Class::taught` makes one, so holding it is the
/// permission to see and change all that belongs to the class.
#[derive(Clone, sqlx::FromRow)]
pub struct Class {
    id: ClassId,
    pub join_code: String,
    #[sqlx(flatten)]
    pub settings: ClassSettings,
}

#[derive(Clone, Default, Serialize, Deserialize, sqlx::FromRow)]
#[serde(default)]
pub struct ClassSettings {
    pub name: String,
    pub time_zone: String,
    /// Whether its code lets learners in.
    pub joinable: bool,
}

/// A class in an instructor's list.
#[derive(Serialize, sqlx::FromRow)]
pub struct ClassSummary {
    pub id: ClassId,
    pub name: String,
    pub members: i64,
    pub assignments: i64,
}

/// One of a class's instructors.
#[derive(Serialize, sqlx::FromRow)]
pub struct Colleague {
    pub id: UserId,
    pub login: String,
}

fn checked_zone(typed: &str) -> Result<String> {
    let zone = TimeZone::get(typed.trim()).map_err(|_| Invalid::TimeZone)?;
    Ok(zone.iana_name().ok_or(Invalid::TimeZone)?.to_owned())
}

pub async fn create(
    database: &Database,
    instructor: UserId,
    name: &str,
    time_zone: &str,
) -> Result<ClassId> {
    let mut transaction = database.begin().await?;
    let class = sqlx::query_scalar(
        "INSERT INTO classes (name, time_zone, join_code) VALUES (?, ?, ?) RETURNING id",
    )
    .bind(checked_name(name)?)
    .bind(checked_zone(time_zone)?)
    .bind(codes::random(JOIN_CODE_LENGTH))
    .fetch_one(&mut *transaction)
    .await?;
    sqlx::query("INSERT INTO instructors (user_id, class_id) VALUES (?, ?)")
        .bind(instructor)
        .bind(class)
        .execute(&mut *transaction)
        .await?;
    transaction.commit().await?;
    Ok(class)
}

/// The classes that a user may open. An admin sees every class, their own first.
pub async fn taught_by(database: &Database, user: &User) -> sqlx::Result<Vec<ClassSummary>> {
    sqlx::query_as(
        "SELECT id, name,
             (SELECT count(*) FROM members WHERE class_id = classes.id AND NOT removed) AS members,
             (SELECT count(*) FROM assignments WHERE class_id = classes.id) AS assignments
         FROM classes LEFT JOIN instructors ON class_id = id AND user_id = ?
         WHERE user_id IS NOT NULL OR ?
         ORDER BY user_id IS NULL, id DESC",
    )
    .bind(user.id)
    .bind(user.role == Role::Admin)
    .fetch_all(database.reader())
    .await
}

impl Class {
    /// Finds a class of this user's. Someone else's is as missing as one that never was.
    pub async fn taught(database: &Database, user: &User, id: ClassId) -> Result<Self> {
        let class = sqlx::query_as(
            "SELECT id, join_code, name, time_zone, joinable FROM classes
             WHERE id = ? AND (? OR id IN (SELECT class_id FROM instructors WHERE user_id = ?))",
        )
        .bind(id)
        .bind(user.role == Role::Admin)
        .bind(user.id)
        .fetch_optional(database.reader())
        .await?;
        Ok(class.ok_or(Unknown::NotFound)?)
    }

    pub fn id(&self) -> ClassId {
        self.id
    }

    pub fn zone(&self) -> TimeZone {
        clock::zone(&self.settings.time_zone)
    }

    pub async fn change(&self, database: &Database, edit: &Edit<ClassSettings>) -> Result<()> {
        let mut transaction = database.begin().await?;
        let current = sqlx::query_as("SELECT name, time_zone, joinable FROM classes WHERE id = ?")
            .bind(self.id)
            .fetch_optional(&mut *transaction)
            .await?;
        let settings = edit.apply_to(&current.ok_or(Unknown::NotFound)?)?;
        sqlx::query("UPDATE classes SET name = ?, time_zone = ?, joinable = ? WHERE id = ?")
            .bind(checked_name(&settings.name)?)
            .bind(checked_zone(&settings.time_zone)?)
            .bind(settings.joinable)
            .bind(self.id)
            .execute(&mut *transaction)
            .await?;
        Ok(transaction.commit().await?)
    }

    /// Gives the class a new code. The old one stops working.
    pub async fn renew_code(&self, database: &Database) -> sqlx::Result<()> {
        sqlx::query("UPDATE classes SET join_code = ? WHERE id = ?")
            .bind(codes::random(JOIN_CODE_LENGTH))
            .bind(self.id)
            .execute(database.writer())
            .await?;
        Ok(())
    }

    /// Deletes the class with its assignments and marks, if its name has been typed again.
    /// Its learners keep their accounts and attempts.
    pub async fn delete(&self, database: &Database, typed_name: &str) -> Result<()> {
        require(
            text::fold(typed_name) == text::fold(&self.settings.name),
            Invalid::NameDiffers,
        )?;
        sqlx::query("DELETE FROM classes WHERE id = ?")
            .bind(self.id)
            .execute(database.writer())
            .await?;
        tracing::info!(class = %self.id, "class deleted");
        Ok(())
    }

    pub async fn instructors(&self, database: &Database) -> sqlx::Result<Vec<Colleague>> {
        sqlx::query_as(
            "SELECT id, login FROM instructors JOIN users ON id = user_id
             WHERE class_id = ? ORDER BY login_key",
        )
        .bind(self.id)
        .fetch_all(database.reader())
        .await
    }

    pub async fn add_instructor(&self, database: &Database, login: &str) -> Result<()> {
        let account = directory::by_login(database, login).await?;
        let instructor = account
            .filter(|account| account.access.role >= Role::Instructor)
            .ok_or(Invalid::NoSuchInstructor)?;
        sqlx::query("INSERT OR IGNORE INTO instructors (user_id, class_id) VALUES (?, ?)")
            .bind(instructor.id)
            .bind(self.id)
            .execute(database.writer())
            .await?;
        Ok(())
    }

    /// Removes an instructor, unless they are the last.
    pub async fn remove_instructor(&self, database: &Database, user: UserId) -> Result<()> {
        let mut transaction = database.begin().await?;
        sqlx::query("DELETE FROM instructors WHERE class_id = ? AND user_id = ?")
            .bind(self.id)
            .bind(user)
            .execute(&mut *transaction)
            .await?;
        let left: i64 = sqlx::query_scalar("SELECT count(*) FROM instructors WHERE class_id = ?")
            .bind(self.id)
            .fetch_one(&mut *transaction)
            .await?;
        require(left > 0, Conflict::LastInstructor)?;
        Ok(transaction.commit().await?)
    }
}
