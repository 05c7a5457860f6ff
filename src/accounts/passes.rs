//! One-time codes that set a password: the set-up link, reset links and first-login codes.

use sha2::{Digest, Sha256};
use sqlx::SqliteConnection;

use super::{Login, Password, Role, UserId, directory};
use crate::{
    clock::DAY,
    codes,
    database::Database,
    error::{Error, Result, require},
};

const WRONG: Error = Error::Invalid("wrong-code");

#[derive(Clone, Copy)]
pub enum Pass {
    /// Makes the first admin.
    SetUp,
    Reset(UserId),
    /// Short enough to copy from paper.
    FirstLogin(UserId),
}

/// Whom a code lets in. The set-up code has nobody yet.
#[derive(sqlx::FromRow)]
pub struct Holder {
    user_id: Option<UserId>,
    pub login: Option<String>,
}

fn hash(typed: &str) -> String {
    hex::encode(Sha256::digest(codes::read(typed)))
}

/// Returns the code, which is not stored. Any earlier one for the same account stops working.
pub async fn issue(connection: &mut SqliteConnection, pass: Pass) -> sqlx::Result<String> {
    let (user, length, lifetime) = match pass {
        Pass::SetUp => (None, 28, 30 * DAY),
        Pass::Reset(user) => (Some(user), 28, 2 * DAY),
        Pass::FirstLogin(user) => (Some(user), 12, 30 * DAY),
    };
    let code = codes::random(length);
    sqlx::query("DELETE FROM passes WHERE user_id IS ?2; INSERT INTO passes VALUES (?1, ?2, unixepoch() + ?3)")
        .bind(hash(&code))
        .bind(user)
        .bind(lifetime)
        .execute(connection)
        .await?;
    Ok(code)
}

pub async fn issue_now(database: &Database, pass: Pass) -> sqlx::Result<String> {
    let mut transaction = database.write().await?;
    let code = issue(&mut transaction, pass).await?;
    transaction.commit().await.map(|()| code)
}

pub async fn holder(executor: impl sqlx::SqliteExecutor<'_>, code: &str) -> Result<Holder> {
    let query = sqlx::query_as(
        "SELECT user_id, login FROM passes LEFT JOIN users ON id = user_id
         WHERE code_hash = ? AND expires_at > unixepoch() AND disabled IS NOT 1",
    );
    query
        .bind(hash(code))
        .fetch_optional(executor)
        .await?
        .ok_or(WRONG)
}

/// Uses the code up. `login` is needed only for the first admin.
pub async fn redeem(
    database: &Database,
    code: &str,
    login: &str,
    password: &str,
) -> Result<UserId> {
    let login = Login::new(
        holder(database.read(), code)
            .await?
            .login
            .as_deref()
            .unwrap_or(login),
    )?;
    let password = Password::choose(password, &login.shown).await?;
    let mut transaction = database.write().await?;
    let user = match holder(&mut *transaction, code).await?.user_id {
        Some(user) => super::set_password(&mut transaction, user, &password, None)
            .await
            .map(|()| user)?,
        None => {
            require(!directory::has_admin(&mut *transaction).await?, WRONG)?;
            sqlx::query("DELETE FROM passes WHERE user_id IS NULL")
                .execute(&mut *transaction)
                .await?;
            let admin =
                super::create(&mut *transaction, &login, Some(password), Role::Admin, None).await?;
            admin.ok_or(Error::Conflict("login-taken"))?
        }
    };
    transaction.commit().await?;
    Ok(user)
}
