//! One-time codes that set a password: the set-up link, reset links and first-login codes.
//!
//! Only their hashes are stored.

use sha2::{Digest, Sha256};
use sqlx::{SqliteConnection, SqliteExecutor};

use crate::{
    clock, codes,
    database::Database,
    error::{Result, Unknown},
    ids::UserId,
};

const LINK_LENGTH: usize = 28;
/// Short enough to copy from paper.
const PRINTED_LENGTH: usize = 12;

#[derive(Clone, Copy)]
pub enum Purpose {
    /// Makes the first admin.
    SetUp,
    Reset(UserId),
    FirstLogin(UserId),
}

/// The account that a code lets in.
pub struct Holder {
    pub id: UserId,
    pub login: String,
}

fn hash(typed: &str) -> String {
    hex::encode(Sha256::digest(codes::read(typed)))
}

/// Makes a code. Any earlier one for the same account stops working.
pub async fn issue(connection: &mut SqliteConnection, purpose: Purpose) -> sqlx::Result<String> {
    let (user, length, lifetime) = match purpose {
        Purpose::SetUp => (None, LINK_LENGTH, clock::days(30)),
        Purpose::Reset(user) => (Some(user), LINK_LENGTH, clock::days(2)),
        Purpose::FirstLogin(user) => (Some(user), PRINTED_LENGTH, clock::days(30)),
    };
    let code = codes::random(length);
    void(&mut *connection, user).await?;
    sqlx::query("INSERT INTO one_time_codes (code_hash, user_id, expires_at) VALUES (?, ?, ?)")
        .bind(hash(&code))
        .bind(user)
        .bind(clock::now() + lifetime)
        .execute(connection)
        .await?;
    Ok(code)
}

/// Makes a code in a transaction of its own.
pub async fn issue_alone(database: &Database, purpose: Purpose) -> sqlx::Result<String> {
    let mut transaction = database.begin().await?;
    let code = issue(&mut transaction, purpose).await?;
    transaction.commit().await?;
    Ok(code)
}

/// Voids an account's code, or with no account the set-up code.
pub async fn void(executor: impl SqliteExecutor<'_>, user: Option<UserId>) -> sqlx::Result<()> {
    sqlx::query("DELETE FROM one_time_codes WHERE user_id IS ?")
        .bind(user)
        .execute(executor)
        .await?;
    Ok(())
}

/// Whether the account has a code that still works.
pub async fn is_outstanding(database: &Database, user: UserId) -> sqlx::Result<bool> {
    sqlx::query_scalar(
        "SELECT EXISTS (SELECT 1 FROM one_time_codes WHERE user_id = ? AND expires_at > ?)",
    )
    .bind(user)
    .bind(clock::now())
    .fetch_one(database.reader())
    .await
}

/// Whom a code lets in. The set-up code has nobody yet.
pub async fn holder(executor: impl SqliteExecutor<'_>, code: &str) -> Result<Option<Holder>> {
    let found: Option<(Option<UserId>, Option<String>)> = sqlx::query_as(
        "SELECT user_id, login FROM one_time_codes LEFT JOIN users ON id = user_id
         WHERE code_hash = ? AND expires_at > ? AND disabled IS NOT 1",
    )
    .bind(hash(code))
    .bind(clock::now())
    .fetch_optional(executor)
    .await?;
    let (id, login) = found.ok_or(Unknown::WrongCode)?;
    Ok(id.zip(login).map(|(id, login)| Holder { id, login }))
}
