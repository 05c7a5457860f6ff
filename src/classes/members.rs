//! The learners of a class, and how they come into it.

use serde::Serialize;
use sqlx::{SqliteConnection, SqliteExecutor};

use super::{Class, checked_name};
use crate::{
    accounts::one_time_codes::{self, Purpose},
    codes,
    database::Database,
    edit::Edit,
    error::{Conflict, Forbidden, Result, Unknown, require},
    ids::{ClassId, MemberId, UserId},
    text,
};

pub const MOST_MEMBERS: usize = 20_000;

#[derive(Serialize, sqlx::FromRow)]
pub struct Member {
    pub id: MemberId,
    pub name: String,
    pub removed: bool,
    /// `None`, like the login, once the account has been deleted.
    pub user_id: Option<UserId>,
    pub login: Option<String>,
    /// Whether the class's instructors may reset the password: it is a learner's account, and was
    /// made through this class.
    pub is_resettable: bool,
    pub has_password: bool,
}

/// What a learner needs to sign in for the first time.
#[derive(Clone)]
pub struct FirstLogin {
    pub name: String,
    pub login: String,
    pub code: String,
}

/// A class that a learner is in, and their name there.
#[derive(Serialize, sqlx::FromRow)]
pub struct Membership {
    pub class: String,
    pub name: String,
}

/// A class as someone who has its code may know it.
#[derive(sqlx::FromRow)]
pub struct Invitation {
    pub class: ClassId,
    pub name: String,
    joinable: bool,
}

/// All members of a class or just one, removed or not, in alphabetical order.
async fn select(
    executor: impl SqliteExecutor<'_>,
    class: &Class,
    only: Option<MemberId>,
) -> sqlx::Result<Vec<Member>> {
    let mut members: Vec<Member> = sqlx::query_as(
        "SELECT members.id, name, removed, user_id, login,
             password_hash IS NOT NULL AS has_password,
             role IS 'learner' AND made_in IS class_id AND NOT removed AS is_resettable
         FROM members LEFT JOIN users ON users.id = user_id
         WHERE class_id = ?1 AND members.id BETWEEN coalesce(?2, 0) AND coalesce(?2, 1 << 62)",
    )
    .bind(class.id())
    .bind(only)
    .fetch_all(executor)
    .await?;
    members.sort_by_cached_key(|member| text::alphabetical(&member.name));
    Ok(members)
}

/// The members in alphabetical order, removed ones too.
pub async fn all(executor: impl SqliteExecutor<'_>, class: &Class) -> sqlx::Result<Vec<Member>> {
    select(executor, class, None).await
}

/// The members in alphabetical order, without removed ones.
pub async fn present(database: &Database, class: &Class) -> sqlx::Result<Vec<Member>> {
    let mut members = all(database.reader(), class).await?;
    members.retain(|member| !member.removed);
    Ok(members)
}

pub async fn find(
    executor: impl SqliteExecutor<'_>,
    class: &Class,
    id: MemberId,
) -> Result<Member> {
    Ok(select(executor, class, Some(id))
        .await?
        .pop()
        .ok_or(Unknown::NotFound)?)
}

pub async fn count(database: &Database, class: &Class) -> sqlx::Result<i64> {
    sqlx::query_scalar("SELECT count(*) FROM members WHERE class_id = ? AND NOT removed")
        .bind(class.id())
        .fetch_one(database.reader())
        .await
}

pub async fn memberships(database: &Database, user: UserId) -> sqlx::Result<Vec<Membership>> {
    sqlx::query_as(
        "SELECT classes.name AS class, members.name FROM members JOIN classes ON classes.id = class_id
         WHERE user_id = ? AND NOT removed",
    )
    .bind(user)
    .fetch_all(database.reader())
    .await
}

/// Adds a member, or brings back a removed one.
pub(super) async fn add(
    connection: &mut SqliteConnection,
    class: ClassId,
    user: UserId,
    name: &str,
) -> sqlx::Result<()> {
    sqlx::query(
        "INSERT INTO members (class_id, user_id, name) VALUES (?, ?, ?)
         ON CONFLICT DO UPDATE SET removed = 0",
    )
    .bind(class)
    .bind(user)
    .bind(name)
    .execute(connection)
    .await?;
    Ok(())
}

impl Invitation {
    pub async fn find(database: &Database, typed_code: &str) -> Result<Self> {
        let found =
            sqlx::query_as("SELECT id AS class, name, joinable FROM classes WHERE join_code = ?")
                .bind(codes::read(typed_code))
                .fetch_optional(database.reader())
                .await?;
        let invitation: Self = found.ok_or(Unknown::WrongClassCode)?;
        require(invitation.joinable, Forbidden::ClassClosed)?;
        Ok(invitation)
    }

    /// Joins the class. Joining again changes nothing: the instructor may have corrected the name,
    /// or removed the learner.
    pub async fn accept(
        &self,
        connection: &mut SqliteConnection,
        user: UserId,
        name: &str,
    ) -> Result<()> {
        let (size, was_removed): (u32, Option<bool>) = sqlx::query_as(
            "SELECT count(*), max(removed) FILTER (WHERE user_id = ?) FROM members WHERE class_id = ?",
        )
        .bind(user)
        .bind(self.class)
        .fetch_one(&mut *connection)
        .await?;
        if let Some(was_removed) = was_removed {
            return require(!was_removed, Forbidden::RemovedFromClass);
        }
        require((size as usize) < MOST_MEMBERS, Conflict::ClassFull)?;
        Ok(add(connection, self.class, user, &checked_name(name)?).await?)
    }
}

/// Makes new codes for those who have not signed in yet. Their earlier ones stop working.
pub async fn reissue_codes(database: &Database, class: &Class) -> Result<Vec<FirstLogin>> {
    let mut transaction = database.begin().await?;
    let mut issued = Vec::new();
    for member in all(&mut *transaction, class).await? {
        if member.awaits_first_login()
            && let Some(user) = member.user_id
            && let Some(login) = member.login
        {
            let code = one_time_codes::issue(&mut transaction, Purpose::FirstLogin(user)).await?;
            issued.push(FirstLogin {
                name: member.name,
                login,
                code,
            });
        }
    }
    transaction.commit().await?;
    Ok(issued)
}

pub async fn rename(
    database: &Database,
    class: &Class,
    id: MemberId,
    edit: &Edit<String>,
) -> Result<()> {
    let mut transaction = database.begin().await?;
    let member = find(&mut *transaction, class, id).await?;
    sqlx::query("UPDATE members SET name = ? WHERE id = ?")
        .bind(checked_name(&edit.apply_to(&member.name)?)?)
        .bind(id)
        .execute(&mut *transaction)
        .await?;
    Ok(transaction.commit().await?)
}

impl Member {
    pub fn awaits_first_login(&self) -> bool {
        self.is_resettable && !self.has_password
    }

    /// Their account, if the class's instructors may reset its password.
    pub fn resettable_account(&self) -> Result<UserId> {
        require(self.is_resettable, Forbidden::NotResettable)?;
        Ok(self.user_id.ok_or(Forbidden::NotResettable)?)
    }

    /// Removes them from the class, or brings them back. Their work is kept.
    pub async fn set_removed(&self, database: &Database, removed: bool) -> Result<()> {
        let mut transaction = database.begin().await?;
        sqlx::query("UPDATE members SET removed = ? WHERE id = ?")
            .bind(removed)
            .bind(self.id)
            .execute(&mut *transaction)
            .await?;
        super::rescheduling::follow_member(&mut transaction, self.id).await?;
        Ok(transaction.commit().await?)
    }
}
