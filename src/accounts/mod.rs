//! Users and guests, their roles, passwords and sessions.

pub mod browsers;
mod credentials;
pub mod directory;
mod guesses;
pub mod one_time_codes;
pub mod sessions;

use serde::{Deserialize, Serialize};
use sqlx::SqliteConnection;

pub use credentials::{Login, MAX_LOGIN, MIN_PASSWORD, PasswordHash};
pub use guesses::{Guess, Guesses};

use self::{credentials::Password, sessions::Token};
use crate::{
    clock,
    database::Database,
    error::{Forbidden, Result, Unknown, require},
    ids::{ClassId, UserId},
};

/// What an account may do. Each role can do all that the one before it can.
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

/// An account or a guest.
#[derive(Clone, sqlx::FromRow)]
pub struct User {
    pub id: UserId,
    /// A guest has none.
    pub login: Option<String>,
    pub role: Role,
}

impl User {
    pub fn is_guest(&self) -> bool {
        self.login.is_none()
    }

    /// Whether they may change a thing with this owner. One with no owner is the admins'.
    pub fn may_change(&self, owner: Option<UserId>) -> bool {
        match self.role {
            Role::Admin => true,
            Role::Instructor => owner == Some(self.id),
            Role::Learner => false,
        }
    }
}

/// An account that is ready to be stored.
pub struct NewAccount {
    pub login: Login,
    /// An account without a password is first entered with a one-time code.
    pub password: Option<PasswordHash>,
    pub role: Role,
    /// The class through which it is made. That class's instructors may reset its password.
    pub made_in: Option<ClassId>,
}

impl NewAccount {
    /// A learner's account with what they typed. Hashing is slow, so it precedes the transaction.
    pub async fn for_learner(login: &str, password: &str) -> Result<Self> {
        let login = Login::new(login)?;
        Ok(Self {
            password: Some(PasswordHash::of_new(password, &login.shown).await?),
            login,
            role: Role::Learner,
            made_in: None,
        })
    }

    /// Stores the account. Returns `None` if its login is taken.
    pub async fn insert(&self, connection: &mut SqliteConnection) -> sqlx::Result<Option<UserId>> {
        sqlx::query_scalar(
            "INSERT INTO users (login, login_key, password_hash, role, made_in, created_at)
             VALUES (?, ?, ?, ?, ?, ?)
             ON CONFLICT DO NOTHING
             RETURNING id",
        )
        .bind(&self.login.shown)
        .bind(&self.login.key)
        .bind(&self.password)
        .bind(self.role)
        .bind(self.made_in)
        .bind(clock::now())
        .fetch_optional(connection)
        .await
    }
}

#[derive(sqlx::FromRow)]
struct StoredCredentials {
    id: UserId,
    password_hash: Option<PasswordHash>,
    disabled: bool,
}

/// The account that has this login and this password.
pub async fn authenticate(database: &Database, login: &str, password: &str) -> Result<UserId> {
    let login = Login::new(login).map_err(|_| Unknown::WrongCredentials)?;
    let password = Password::new(password).map_err(|_| Unknown::WrongCredentials)?;
    let stored: Option<StoredCredentials> =
        sqlx::query_as("SELECT id, password_hash, disabled FROM users WHERE login_key = ?")
            .bind(&login.key)
            .fetch_optional(database.reader())
            .await?;
    let hash = stored
        .as_ref()
        .and_then(|stored| stored.password_hash.clone());
    let is_right = password.verify(hash).await?;
    match stored {
        Some(account) if is_right => {
            require(!account.disabled, Forbidden::AccountDisabled)?;
            tracing::info!(user = %account.id, "signed in");
            Ok(account.id)
        }
        _ => {
            let user = stored.map(|account| tracing::field::display(account.id));
            tracing::info!(user, "sign-in refused");
            Err(Unknown::WrongCredentials.into())
        }
    }
}

/// Sets a password, voids the account's one-time code, and ends every session but `kept`.
///
/// Its browsers are forgotten, so that whoever knew the old password keeps no guesses of their own.
pub async fn set_password(
    connection: &mut SqliteConnection,
    user: UserId,
    hash: &PasswordHash,
    kept: Option<&Token>,
) -> sqlx::Result<()> {
    sqlx::query("UPDATE users SET password_hash = ? WHERE id = ?")
        .bind(hash)
        .bind(user)
        .execute(&mut *connection)
        .await?;
    one_time_codes::void(&mut *connection, Some(user)).await?;
    browsers::forget_all(connection, user).await?;
    tracing::info!(%user, "password set");
    sessions::end_all(connection, user, kept).await
}
