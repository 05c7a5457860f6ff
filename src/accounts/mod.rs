//! Users, guests, their roles and their sessions.

mod credentials;
pub mod directory;
mod guesses;
pub mod passes;
pub mod sessions;

use serde::{Deserialize, Serialize};

pub use credentials::{Login, MAX_LOGIN, MIN_PASSWORD};
pub use guesses::Guesses;

use self::{credentials::Password, sessions::Token};
use crate::{
    database::Database,
    error::{Error, Result, require},
};

pub type UserId = i64;

/// Each role can do all that the one before it can.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, sqlx::Type,
)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum Role {
    Learner,
    Instructor,
    Admin,
}

#[derive(Clone, sqlx::FromRow)]
pub struct User {
    pub id: UserId,
    /// A guest has none.
    pub login: Option<String>,
    pub role: Role,
}

impl User {
    pub fn may_change(&self, owner: Option<UserId>) -> bool {
        self.role == Role::Admin || (self.role == Role::Instructor && owner == Some(self.id))
    }
}

/// An account without a password is entered with a pass. `None` if the login is taken.
pub async fn create(
    executor: impl sqlx::SqliteExecutor<'_>,
    login: &Login,
    password_hash: Option<String>,
    role: Role,
    made_in: Option<i64>,
) -> sqlx::Result<Option<UserId>> {
    let inserted = sqlx::query("INSERT INTO users (login, login_key, password_hash, role, made_in) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING")
        .bind(&login.shown)
        .bind(&login.key)
        .bind(password_hash)
        .bind(role)
        .bind(made_in)
        .execute(executor)
        .await?;
    Ok((inserted.rows_affected() > 0).then(|| inserted.last_insert_rowid()))
}

/// `made_in` is the class whose link led here.
pub async fn sign_up(
    database: &Database,
    login: &str,
    password: &str,
    made_in: Option<i64>,
) -> Result<UserId> {
    let login = Login::new(login)?;
    let hash = Password::choose(password, &login.shown).await?;
    create(
        database.writer(),
        &login,
        Some(hash),
        Role::Learner,
        made_in,
    )
    .await?
    .ok_or(Error::Conflict("login-taken"))
}

pub async fn sign_in(database: &Database, login: &str, password: &str) -> Result<UserId> {
    let (login, password) = Login::new(login)
        .ok()
        .zip(Password::new(password).ok())
        .ok_or(Error::WrongCredentials)?;
    let found: Option<(UserId, Option<String>, bool)> =
        sqlx::query_as("SELECT id, password_hash, disabled FROM users WHERE login_key = ?")
            .bind(&login.key)
            .fetch_optional(database.read())
            .await?;
    let (id, hash, disabled) = found.unwrap_or_default();
    if !password.verify(hash).await? {
        tracing::info!(user = (id > 0).then_some(id), "sign-in refused");
        return Err(Error::WrongCredentials);
    }
    require(!disabled, Error::Forbidden("account-disabled"))?;
    tracing::info!(user = id, "signed in");
    Ok(id)
}

/// Asked for again before a change that a passer-by at an open browser must not make.
pub async fn confirm_password(database: &Database, user: &User, password: &str) -> Result<()> {
    match sign_in(
        database,
        user.login.as_deref().unwrap_or_default(),
        password,
    )
    .await
    {
        Err(Error::WrongCredentials) => Err(Error::Invalid("wrong-password")),
        outcome => outcome.map(drop),
    }
}

/// Ends every session but this one.
pub async fn change_password(
    database: &Database,
    user: &User,
    session: &Token,
    password: &str,
) -> Result<()> {
    let hash = Password::choose(password, user.login.as_deref().unwrap_or_default()).await?;
    let mut transaction = database.write().await?;
    set_password(&mut transaction, user.id, &hash, Some(session)).await?;
    Ok(transaction.commit().await?)
}

async fn set_password(
    connection: &mut sqlx::SqliteConnection,
    user: UserId,
    hash: &str,
    kept: Option<&Token>,
) -> sqlx::Result<()> {
    sqlx::query(
        "UPDATE users SET password_hash = ?2 WHERE id = ?1; DELETE FROM passes WHERE user_id = ?1",
    )
    .bind(user)
    .bind(hash)
    .execute(&mut *connection)
    .await?;
    tracing::info!(user, "password set");
    sessions::end_all(connection, user, kept).await
}

/// Gives a guest's attempts to the account that they have just entered, and ends the guest.
pub async fn adopt_guest(database: &Database, guest: &User, account: UserId) -> sqlx::Result<()> {
    if guest.login.is_some() {
        return Ok(());
    }
    let mut transaction = database.write().await?;
    sqlx::query(
        "UPDATE attempts SET user_id = ?1 WHERE user_id = ?2;
         UPDATE quizzes SET user_id = ?1 WHERE user_id = ?2;
         DELETE FROM users WHERE id = ?2",
    )
    .bind(account)
    .bind(guest.id)
    .execute(&mut *transaction)
    .await?;
    transaction.commit().await
}
