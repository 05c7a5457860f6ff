//! The learners of a class.

use serde::Serialize;
use sqlx::SqliteConnection;

use super::{Class, checked_name};
use crate::{
    accounts::{
        UserId,
        passes::{self, Pass},
    },
    database::Database,
    error::{Error, Result, require},
    text,
};

pub const MOST_MEMBERS: usize = 20_000;

#[derive(Serialize, sqlx::FromRow)]
pub struct Member {
    pub id: i64,
    pub name: String,
    pub removed: bool,
    /// A deleted account has neither.
    pub user_id: Option<UserId>,
    pub login: Option<String>,
    /// The account is a learner's and was made through this class, so its instructors may reset the password.
    pub is_resettable: bool,
    pub has_password: bool,
}

/// What a learner needs to sign in for the first time.
#[derive(Serialize)]
pub struct Slip {
    pub name: String,
    pub login: String,
    pub code: String,
}

macro_rules! select_members {
    ($condition:literal) => {
        concat!(
            "SELECT members.id, name, removed, user_id, login, password_hash IS NOT NULL AS has_password,
                 role IS 'learner' AND made_in IS class_id AND NOT removed AS is_resettable
             FROM members LEFT JOIN users ON users.id = user_id WHERE ",
            $condition
        )
    };
}

/// In alphabetical order, removed ones too.
pub async fn all(executor: impl sqlx::SqliteExecutor<'_>, class: i64) -> sqlx::Result<Vec<Member>> {
    let mut members: Vec<Member> = sqlx::query_as(select_members!("class_id = ?"))
        .bind(class)
        .fetch_all(executor)
        .await?;
    members.sort_by_cached_key(|member| text::alphabetical(&member.name));
    Ok(members)
}

pub async fn present(database: &Database, class: i64) -> sqlx::Result<Vec<Member>> {
    Ok(all(database.read(), class)
        .await?
        .into_iter()
        .filter(|member| !member.removed)
        .collect())
}

pub async fn count(database: &Database, class: i64) -> sqlx::Result<i64> {
    sqlx::query_scalar("SELECT count(*) FROM members WHERE class_id = ? AND NOT removed")
        .bind(class)
        .fetch_one(database.read())
        .await
}

pub async fn find(database: &Database, class: &Class, id: i64) -> Result<Member> {
    let query = sqlx::query_as(select_members!("class_id = ? AND members.id = ?"));
    query
        .bind(class.id)
        .bind(id)
        .fetch_optional(database.read())
        .await?
        .ok_or(Error::Missing)
}

/// The names of a learner's classes.
pub async fn classes_of(database: &Database, user: UserId) -> sqlx::Result<Vec<(String, String)>> {
    let query = sqlx::query_as(
        "SELECT classes.name, members.name FROM members JOIN classes ON classes.id = class_id WHERE user_id = ? AND NOT removed",
    );
    query.bind(user).fetch_all(database.read()).await
}

pub fn check_name(typed: &str) -> Result<()> {
    checked_name(typed).map(drop)
}

pub(super) async fn add(
    connection: &mut SqliteConnection,
    class: i64,
    user: UserId,
    name: &str,
) -> sqlx::Result<()> {
    let insert = sqlx::query(
        "INSERT INTO members (class_id, user_id, name) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET removed = 0",
    );
    insert
        .bind(class)
        .bind(user)
        .bind(name)
        .execute(connection)
        .await
        .map(drop)
}

/// Joining again changes nothing: the instructor may have corrected the name, or removed the learner.
pub async fn join(database: &Database, class: &Class, user: UserId, name: &str) -> Result<()> {
    let mut transaction = database.write().await?;
    let query = sqlx::query_as(
        "SELECT count(*), max(removed) FILTER (WHERE user_id = ?) FROM members WHERE class_id = ?",
    );
    let (count, removed): (u32, Option<bool>) = query
        .bind(user)
        .bind(class.id)
        .fetch_one(&mut *transaction)
        .await?;
    if let Some(removed) = removed {
        return require(!removed, Error::Forbidden("removed-from-class"));
    }
    require(
        (count as usize) < MOST_MEMBERS,
        Error::Conflict("class-full"),
    )?;
    add(&mut transaction, class.id, user, &checked_name(name)?).await?;
    Ok(transaction.commit().await?)
}

/// New codes for those who have not signed in yet. Their earlier ones stop working.
pub async fn reissue_slips(database: &Database, class: &Class) -> Result<Vec<Slip>> {
    let (mut transaction, mut slips) = (database.write().await?, Vec::new());
    for member in all(&mut *transaction, class.id).await? {
        if let Member {
            user_id: Some(user),
            login: Some(login),
            name,
            is_resettable: true,
            has_password: false,
            ..
        } = member
        {
            slips.push(Slip {
                name,
                login,
                code: passes::issue(&mut transaction, Pass::FirstLogin(user)).await?,
            });
        }
    }
    transaction.commit().await?;
    Ok(slips)
}

impl Member {
    pub async fn rename(&self, database: &Database, name: &str) -> Result<()> {
        sqlx::query("UPDATE members SET name = ? WHERE id = ?")
            .bind(checked_name(name)?)
            .bind(self.id)
            .execute(database.writer())
            .await?;
        Ok(())
    }

    /// Their work is kept, and comes back with them.
    pub async fn set_removed(&self, database: &Database, removed: bool) -> sqlx::Result<()> {
        sqlx::query("UPDATE members SET removed = ? WHERE id = ?")
            .bind(removed)
            .bind(self.id)
            .execute(database.writer())
            .await
            .map(drop)
    }

    pub async fn reset_code(&self, database: &Database) -> Result<String> {
        let user = self
            .user_id
            .filter(|_| self.is_resettable)
            .ok_or(Error::Forbidden("not-resettable"))?;
        Ok(passes::issue_now(database, Pass::Reset(user)).await?)
    }
}
