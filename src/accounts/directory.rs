//! Accounts as an admin sees and changes them.

use serde::Serialize;
use sqlx::SqliteConnection;

use super::{Role, UserId, sessions};
use crate::{
    database::Database,
    error::{Error, Result, require},
    text,
};

pub const PAGE_SIZE: u32 = 50;

#[derive(Serialize, sqlx::FromRow)]
pub struct Account {
    pub id: UserId,
    pub login: String,
    pub role: Role,
    pub disabled: bool,
}

/// Staff first, then by login. It holds one more than a page if there is another page.
pub async fn search(database: &Database, typed: &str, page: u32) -> sqlx::Result<Vec<Account>> {
    sqlx::query_as("SELECT id, login, role, disabled FROM users WHERE instr(login_key, ?) > 0 ORDER BY role, login_key LIMIT ? OFFSET ?")
        .bind(text::fold(typed))
        .bind(PAGE_SIZE + 1)
        .bind(page.saturating_mul(PAGE_SIZE))
        .fetch_all(database.read())
        .await
}

pub async fn find(database: &Database, id: UserId) -> Result<Account> {
    let query = sqlx::query_as(
        "SELECT id, login, role, disabled FROM users WHERE id = ? AND login IS NOT NULL",
    );
    query
        .bind(id)
        .fetch_optional(database.read())
        .await?
        .ok_or(Error::Missing)
}

pub async fn by_login(database: &Database, login: &str) -> sqlx::Result<Option<Account>> {
    let query = sqlx::query_as("SELECT id, login, role, disabled FROM users WHERE login_key = ?");
    query
        .bind(text::fold(login))
        .fetch_optional(database.read())
        .await
}

async fn admins(executor: impl sqlx::SqliteExecutor<'_>) -> sqlx::Result<Vec<UserId>> {
    sqlx::query_scalar("SELECT id FROM users WHERE role = 'admin' AND NOT disabled")
        .fetch_all(executor)
        .await
}

pub async fn has_admin(executor: impl sqlx::SqliteExecutor<'_>) -> sqlx::Result<bool> {
    Ok(!admins(executor).await?.is_empty())
}

async fn keep_an_admin_besides(connection: &mut SqliteConnection, user: UserId) -> Result<()> {
    require(
        admins(connection).await? != [user],
        Error::Conflict("last-admin"),
    )
}

pub async fn set_standing(
    database: &Database,
    user: UserId,
    role: Role,
    disabled: bool,
) -> Result<()> {
    let mut transaction = database.write().await?;
    if role != Role::Admin || disabled {
        keep_an_admin_besides(&mut transaction, user).await?;
    }
    // A pass that an instructor issued for a learner must not open an account that has since been promoted.
    sqlx::query(
        "DELETE FROM passes WHERE user_id = ?1 AND (SELECT role FROM users WHERE id = ?1) != ?2;
         UPDATE users SET role = ?2, disabled = ?3 WHERE id = ?1",
    )
    .bind(user)
    .bind(role)
    .bind(disabled)
    .execute(&mut *transaction)
    .await?;
    if disabled {
        sessions::end_all(&mut *transaction, user, None).await?;
    }
    tracing::info!(user, ?role, disabled, "account changed");
    Ok(transaction.commit().await?)
}

/// Deletes the account with its attempts. Its name and marks stay in the gradebooks of its classes.
pub async fn delete(database: &Database, user: UserId) -> Result<()> {
    let mut transaction = database.write().await?;
    keep_an_admin_besides(&mut transaction, user).await?;
    sqlx::query(
        "UPDATE work SET saved = NULL, last_attempt = NULL, last_submission = NULL, variant_id = NULL WHERE member_id IN (SELECT id FROM members WHERE user_id = ?1);
         DELETE FROM users WHERE id = ?1",
    )
    .bind(user)
    .execute(&mut *transaction)
    .await?;
    tracing::info!(user, "account deleted");
    Ok(transaction.commit().await?)
}
