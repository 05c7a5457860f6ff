//! Classes: who teaches them, who is in them, what they are set and how they are doing.

mod allowances;
pub mod answering;
pub mod assignments;
pub mod gradebook;
pub mod holds;
pub mod insight;
pub mod members;
pub mod roster;
pub mod scoring;
pub mod sittings;
pub mod spreadsheets;

use jiff::tz::TimeZone;
use serde::Serialize;

use crate::{
    accounts::{Role, User, UserId, directory},
    codes,
    database::Database,
    error::{Error, Result, require},
    text,
};

const LONGEST_NAME: usize = 120;
pub const JOIN_CODE_LENGTH: usize = 8;

#[derive(Clone, Serialize, sqlx::FromRow)]
pub struct Class {
    pub id: i64,
    pub name: String,
    pub time_zone: String,
    pub join_code: String,
    pub joinable: bool,
}

#[derive(Serialize, sqlx::FromRow)]
pub struct Listed {
    pub id: i64,
    pub name: String,
    pub members: i64,
    pub assignments: i64,
}

pub fn zone(name: &str) -> TimeZone {
    TimeZone::get(name).unwrap_or(TimeZone::UTC)
}

/// The name of a class, a learner or an assignment.
fn checked_name(typed: &str) -> Result<String> {
    let name = text::tidy(typed);
    require(!name.is_empty(), Error::Invalid("name-empty"))?;
    require(
        name.chars().count() <= LONGEST_NAME,
        Error::Invalid("name-long"),
    )
    .map(|()| name)
}

fn checked_zone(typed: &str) -> Result<String> {
    let zone = TimeZone::get(typed.trim()).ok();
    zone.as_ref()
        .and_then(TimeZone::iana_name)
        .map(str::to_owned)
        .ok_or(Error::Invalid("time-zone"))
}

pub async fn create(
    database: &Database,
    instructor: UserId,
    name: &str,
    time_zone: &str,
) -> Result<i64> {
    let (name, time_zone) = (checked_name(name)?, checked_zone(time_zone)?);
    let mut transaction = database.write().await?;
    let insert = sqlx::query("INSERT INTO classes (name, time_zone, join_code) VALUES (?, ?, ?)");
    let class = insert
        .bind(name)
        .bind(time_zone)
        .bind(codes::random(JOIN_CODE_LENGTH))
        .execute(&mut *transaction)
        .await?
        .last_insert_rowid();
    sqlx::query("INSERT INTO instructors VALUES (?, ?)")
        .bind(instructor)
        .bind(class)
        .execute(&mut *transaction)
        .await?;
    transaction.commit().await?;
    Ok(class)
}

/// An admin sees every class, their own first.
pub async fn taught_by(database: &Database, user: &User) -> sqlx::Result<Vec<Listed>> {
    sqlx::query_as(
        "SELECT id, name, (SELECT count(*) FROM members WHERE class_id = classes.id AND NOT removed) AS members,
             (SELECT count(*) FROM assignments WHERE class_id = classes.id) AS assignments
         FROM classes LEFT JOIN instructors ON class_id = id AND user_id = ?
         WHERE user_id IS NOT NULL OR ? ORDER BY user_id IS NULL, id DESC",
    )
    .bind(user.id)
    .bind(user.role == Role::Admin)
    .fetch_all(database.read())
    .await
}

/// Whether the learner is in a class that this user may open.
pub async fn teaches(database: &Database, user: &User, learner: UserId) -> sqlx::Result<bool> {
    let query = sqlx::query_scalar(
        "SELECT EXISTS (SELECT 1 FROM members LEFT JOIN instructors ON instructors.class_id = members.class_id AND instructors.user_id = ?
         WHERE members.user_id = ? AND NOT removed AND (instructors.user_id IS NOT NULL OR ?))",
    );
    Ok(user.role >= Role::Instructor
        && query
            .bind(user.id)
            .bind(learner)
            .bind(user.role == Role::Admin)
            .fetch_one(database.read())
            .await?)
}

impl Class {
    /// Someone else's class is as missing as one that never was.
    pub async fn taught(database: &Database, user: &User, id: i64) -> Result<Self> {
        let query = sqlx::query_as(
            "SELECT * FROM classes WHERE id = ? AND (? OR id IN (SELECT class_id FROM instructors WHERE user_id = ?))",
        );
        query
            .bind(id)
            .bind(user.role == Role::Admin)
            .bind(user.id)
            .fetch_optional(database.read())
            .await?
            .ok_or(Error::Missing)
    }

    pub async fn by_code(database: &Database, typed: &str) -> Result<Self> {
        let query =
            sqlx::query_as("SELECT * FROM classes WHERE join_code = ?").bind(codes::read(typed));
        let class: Self = query
            .fetch_optional(database.read())
            .await?
            .ok_or(Error::Invalid("wrong-class-code"))?;
        require(class.joinable, Error::Forbidden("class-closed")).map(|()| class)
    }

    pub fn zone(&self) -> TimeZone {
        zone(&self.time_zone)
    }

    pub async fn update(
        &self,
        database: &Database,
        name: &str,
        time_zone: &str,
        joinable: bool,
    ) -> Result<()> {
        let update =
            sqlx::query("UPDATE classes SET name = ?, time_zone = ?, joinable = ? WHERE id = ?");
        update
            .bind(checked_name(name)?)
            .bind(checked_zone(time_zone)?)
            .bind(joinable)
            .bind(self.id)
            .execute(database.writer())
            .await?;
        Ok(())
    }

    pub async fn renew_code(&self, database: &Database) -> sqlx::Result<()> {
        let update = sqlx::query("UPDATE classes SET join_code = ? WHERE id = ?");
        update
            .bind(codes::random(JOIN_CODE_LENGTH))
            .bind(self.id)
            .execute(database.writer())
            .await
            .map(drop)
    }

    /// Its assignments and marks go with it. Its learners keep their accounts and attempts.
    pub async fn delete(&self, database: &Database, typed_name: &str) -> Result<()> {
        require(
            text::fold(typed_name) == text::fold(&self.name),
            Error::Invalid("name-differs"),
        )?;
        sqlx::query("DELETE FROM classes WHERE id = ?")
            .bind(self.id)
            .execute(database.writer())
            .await?;
        tracing::info!(class = self.id, "class deleted");
        Ok(())
    }

    /// Their ids and logins.
    pub async fn instructors(&self, database: &Database) -> sqlx::Result<Vec<(UserId, String)>> {
        let query = sqlx::query_as(
            "SELECT id, login FROM instructors JOIN users ON id = user_id WHERE class_id = ? ORDER BY login_key",
        );
        query.bind(self.id).fetch_all(database.read()).await
    }

    pub async fn add_instructor(&self, database: &Database, login: &str) -> Result<()> {
        let account = directory::by_login(database, login)
            .await?
            .filter(|account| account.role >= Role::Instructor);
        let insert = sqlx::query("INSERT OR IGNORE INTO instructors VALUES (?, ?)");
        insert
            .bind(account.ok_or(Error::Invalid("no-such-instructor"))?.id)
            .bind(self.id)
            .execute(database.writer())
            .await?;
        Ok(())
    }

    pub async fn remove_instructor(&self, database: &Database, user: UserId) -> Result<()> {
        let delete = sqlx::query(
            "DELETE FROM instructors WHERE class_id = ?1 AND user_id = ?2 AND EXISTS (SELECT 1 FROM instructors WHERE class_id = ?1 AND user_id != ?2)",
        );
        let deleted = delete
            .bind(self.id)
            .bind(user)
            .execute(database.writer())
            .await?;
        require(
            deleted.rows_affected() > 0,
            Error::Conflict("last-instructor"),
        )
    }
}
