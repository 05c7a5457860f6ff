//! Users, guests and their sessions.

mod credentials;
pub mod sessions;

pub use credentials::{MAX_LOGIN, MIN_PASSWORD, Rejection};

use self::credentials::{Login, Password};
use crate::database::Database;

pub type UserId = i64;

#[derive(Clone, sqlx::FromRow)]
pub struct User {
    pub id: UserId,
    /// A guest has none.
    pub login: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0:?}")]
    Rejected(Rejection),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error(transparent)]
    Hashing(#[from] anyhow::Error),
}

impl From<Rejection> for Error {
    fn from(rejection: Rejection) -> Self {
        Self::Rejected(rejection)
    }
}

pub async fn sign_up(database: &Database, login: &str, password: &str) -> Result<UserId, Error> {
    let (login, password) = (Login::new(login)?, Password::new(password)?);
    let inserted =
        sqlx::query("INSERT INTO users (login, login_key, password_hash) VALUES (?, ?, ?) ON CONFLICT DO NOTHING")
            .bind(&login.shown)
            .bind(&login.key)
            .bind(password.hash().await?)
            .execute(database.writer())
            .await?;
    if inserted.rows_affected() == 0 { Err(Rejection::LoginTaken.into()) } else { Ok(inserted.last_insert_rowid()) }
}

pub async fn sign_in(database: &Database, login: &str, password: &str) -> Result<UserId, Error> {
    let (login, password) =
        Login::new(login).ok().zip(Password::new(password).ok()).ok_or(Rejection::WrongCredentials)?;
    let found: Option<(UserId, String)> = sqlx::query_as("SELECT id, password_hash FROM users WHERE login_key = ?")
        .bind(&login.key)
        .fetch_optional(database.read())
        .await?;
    let (id, hash) = found.unzip();
    let matches = password.verify(hash).await?;
    Ok(id.filter(|_| matches).ok_or(Rejection::WrongCredentials)?)
}

/// Gives a guest's attempts to the account that they have just entered, and ends the guest.
pub async fn adopt_guest(database: &Database, guest: &User, account: UserId) -> sqlx::Result<()> {
    if guest.login.is_some() {
        return Ok(());
    }
    let mut transaction = database.write().await?;
    sqlx::query("UPDATE attempts SET user_id = ? WHERE user_id = ?")
        .bind(account)
        .bind(guest.id)
        .execute(&mut *transaction)
        .await?;
    sqlx::query("DELETE FROM users WHERE id = ?").bind(guest.id).execute(&mut *transaction).await?;
    transaction.commit().await
}
