//! Accounts as an admin finds and changes them.

use serde::{Deserialize, Serialize};
use sqlx::{SqliteConnection, SqliteExecutor};

use super::{
    Login, NewAccount, Role,
    one_time_codes::{self, Purpose},
    sessions,
};
use crate::{
    database::Database,
    edit::Edit,
    error::{Conflict, Invalid, Result, Unknown, require},
    ids::UserId,
    text,
};

pub const PAGE_SIZE: u32 = 50;

#[derive(Serialize, sqlx::FromRow)]
pub struct Account {
    pub id: UserId,
    pub login: String,
    #[sqlx(flatten)]
    pub access: Access,
}

/// What an account may do, and whether it can sign in at all.
#[derive(Clone, Copy, Serialize, Deserialize, sqlx::FromRow)]
pub struct Access {
    pub role: Role,
    #[serde(default)]
    pub disabled: bool,
}

/// One page of the accounts whose login holds the text, staff first.
/// It has one account too many if another page follows.
pub async fn search(database: &Database, typed: &str, page: u32) -> sqlx::Result<Vec<Account>> {
    sqlx::query_as(
        "SELECT id, login, role, disabled FROM users
         WHERE instr(login_key, ?) > 0
         ORDER BY role, login_key LIMIT ? OFFSET ?",
    )
    .bind(text::fold(typed))
    .bind(PAGE_SIZE + 1)
    .bind(page.saturating_mul(PAGE_SIZE))
    .fetch_all(database.reader())
    .await
}

pub async fn find(executor: impl SqliteExecutor<'_>, id: UserId) -> Result<Account> {
    let account = sqlx::query_as(
        "SELECT id, login, role, disabled FROM users WHERE id = ? AND login IS NOT NULL",
    )
    .bind(id)
    .fetch_optional(executor)
    .await?;
    Ok(account.ok_or(Unknown::NotFound)?)
}

pub async fn by_login(database: &Database, login: &str) -> sqlx::Result<Option<Account>> {
    sqlx::query_as("SELECT id, login, role, disabled FROM users WHERE login_key = ?")
        .bind(text::fold(login))
        .fetch_optional(database.reader())
        .await
}

async fn admins(executor: impl SqliteExecutor<'_>) -> sqlx::Result<Vec<UserId>> {
    sqlx::query_scalar("SELECT id FROM users WHERE role = 'admin' AND NOT disabled")
        .fetch_all(executor)
        .await
}

pub async fn has_admin(executor: impl SqliteExecutor<'_>) -> sqlx::Result<bool> {
    Ok(!admins(executor).await?.is_empty())
}

async fn require_another_admin(connection: &mut SqliteConnection, user: UserId) -> Result<()> {
    require(admins(connection).await? != [user], Conflict::LastAdmin)
}

/// Makes an account. Returns it with the one-time code by which its owner sets a password.
pub async fn invite(database: &Database, login: &str, role: Role) -> Result<(UserId, String)> {
    let account = NewAccount {
        login: Login::new(login)?,
        password: None,
        role,
        made_in: None,
    };
    let mut transaction = database.begin().await?;
    let user = account
        .insert(&mut transaction)
        .await?
        .ok_or(Conflict::LoginExists)?;
    let code = one_time_codes::issue(&mut transaction, Purpose::Reset(user)).await?;
    transaction.commit().await?;
    Ok((user, code))
}

pub async fn change_access(database: &Database, user: UserId, edit: &Edit<Access>) -> Result<()> {
    let mut transaction = database.begin().await?;
    let current = find(&mut *transaction, user).await?;
    set_access(&mut transaction, &current, edit.apply_to(&current.access)?).await?;
    Ok(transaction.commit().await?)
}

/// Makes an account an admin. Returns a one-time code that sets its password.
pub async fn recover(database: &Database, account: &Account) -> Result<String> {
    let mut transaction = database.begin().await?;
    set_access(
        &mut transaction,
        account,
        Access {
            role: Role::Admin,
            disabled: false,
        },
    )
    .await?;
    let code = one_time_codes::issue(&mut transaction, Purpose::Reset(account.id)).await?;
    transaction.commit().await?;
    Ok(code)
}

async fn set_access(
    connection: &mut SqliteConnection,
    account: &Account,
    Access { role, disabled }: Access,
) -> Result<()> {
    if role != Role::Admin || disabled {
        require_another_admin(connection, account.id).await?;
    }
    // A code that an instructor issued for a learner must not open a promoted account.
    if role != account.access.role {
        one_time_codes::void(&mut *connection, Some(account.id)).await?;
    }
    if disabled {
        sessions::end_all(&mut *connection, account.id, None).await?;
    }
    sqlx::query("UPDATE users SET role = ?, disabled = ? WHERE id = ?")
        .bind(role)
        .bind(disabled)
        .bind(account.id)
        .execute(connection)
        .await?;
    tracing::info!(user = %account.id, ?role, disabled, "account changed");
    Ok(())
}

/// Deletes an account whose login the admin has typed again.
pub async fn delete_named(database: &Database, user: UserId, typed_login: &str) -> Result<()> {
    let account = find(database.reader(), user).await?;
    require(
        text::fold(typed_login) == text::fold(&account.login),
        Invalid::NameDiffers,
    )?;
    delete(database, user).await
}

/// Deletes an account with its attempts. Its name and marks stay in its classes' gradebooks.
pub async fn delete(database: &Database, user: UserId) -> Result<()> {
    let mut transaction = database.begin().await?;
    require_another_admin(&mut transaction, user).await?;
    sqlx::query(
        "UPDATE work SET saved = NULL, last_attempt = NULL, last_submission = NULL, variant_id = NULL
         WHERE member_id IN (SELECT id FROM members WHERE user_id = ?)",
    )
    .bind(user)
    .execute(&mut *transaction)
    .await?;
    sqlx::query("DELETE FROM users WHERE id = ?")
        .bind(user)
        .execute(&mut *transaction)
        .await?;
    tracing::info!(%user, "account deleted");
    Ok(transaction.commit().await?)
}
