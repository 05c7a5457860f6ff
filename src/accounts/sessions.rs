//! Browser sessions and API tokens. Only the hashes of their tokens are stored.

use jiff::SignedDuration;
use serde::Serialize;
use sha2::{Digest, Sha256};
use sqlx::{SqliteConnection, SqliteExecutor};

use super::User;
use crate::{
    clock::{self, Time},
    codes,
    database::{BatchedRead, BatchedWrite, Database},
    ids::UserId,
};

/// A session ends after this long unused.
const LONGEST_IDLE: SignedDuration = clock::days(60);
/// And after this long in any case.
const LONGEST_LIFE: SignedDuration = clock::days(180);
/// Using a session moves its end at most this often, so that reading a page writes nothing.
const RENEWAL_PERIOD: SignedDuration = clock::DAY;

/// The secret in a session cookie or an `Authorization` header.
///
/// A browser gets one on its first visit. The database learns of it only with the first answer.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    pub fn random() -> Self {
        Self(hex::encode(codes::random_bytes::<32>()))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let is_token = text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_token.then(|| Self(text.to_owned()))
    }

    pub fn secret(&self) -> &str {
        &self.0
    }

    pub fn hash(&self) -> [u8; 32] {
        Sha256::digest(&self.0).0
    }

    /// A value that only this token gives for this purpose, and that does not give the token away.
    pub fn derive(&self, purpose: &str) -> [u8; 32] {
        Sha256::digest(format!("{purpose} {}", self.0)).0
    }
}

/// Who will hold a new session.
#[derive(Clone, Copy)]
pub enum Client<'a> {
    /// A browser, with the token that it has had until now.
    Browser(&'a Token),
    Api,
}

/// A session in its owner's list.
#[derive(sqlx::FromRow)]
pub struct Session {
    /// The start of its hash.
    pub id: String,
    pub for_api: bool,
    pub started_at: Time,
    pub is_this: bool,
}

#[derive(Serialize)]
struct FindSession {
    token_hash: String,
}

#[derive(sqlx::FromRow)]
struct FoundSession {
    #[sqlx(flatten)]
    user: User,
    started_at: Time,
    expires_at: Time,
}

impl BatchedRead for FindSession {
    const SQL: &str = "
        SELECT caller.key, users.id, login, role, started_at, expires_at
        FROM jsonb_each(?) AS caller
        CROSS JOIN sessions ON token_hash = unhex(caller.value ->> 'token_hash')
        JOIN users ON users.id = user_id";
    type Row = FoundSession;
}

#[derive(Serialize)]
struct RenewSession {
    token_hash: String,
    expires_at: Time,
}

impl BatchedWrite for RenewSession {
    const SQL: &str = "
        UPDATE sessions SET expires_at = value ->> 'expires_at'
        FROM jsonb_each(?) WHERE token_hash = unhex(value ->> 'token_hash')";
}

/// The user whose session has this token, unless it has ended. Use keeps a session alive.
pub async fn user(database: &Database, token: &Token) -> sqlx::Result<Option<User>> {
    let now = clock::now();
    let query = FindSession {
        token_hash: hex::encode(token.hash()),
    };
    let session = database.read_batched(&query).await?.pop();
    let Some(session) = session.filter(|session| session.expires_at > now) else {
        return Ok(None);
    };
    let last_end = session.started_at + LONGEST_LIFE;
    if session.expires_at < last_end.min(now + LONGEST_IDLE - RENEWAL_PERIOD) {
        let renewal = RenewSession {
            token_hash: query.token_hash,
            expires_at: last_end.min(now + LONGEST_IDLE),
        };
        tokio::spawn(renew(database.clone(), renewal));
    }
    Ok(Some(session.user))
}

async fn renew(database: Database, renewal: RenewSession) {
    if let Err(error) = database.write_batched(&renewal).await {
        tracing::warn!(%error, "a session was not renewed");
    }
}

async fn insert(
    connection: &mut SqliteConnection,
    token: &Token,
    user: UserId,
    for_api: bool,
) -> sqlx::Result<()> {
    let now = clock::now();
    sqlx::query(
        "INSERT OR REPLACE INTO sessions (token_hash, user_id, for_api, started_at, expires_at)
         VALUES (?, ?, ?, ?, ?)",
    )
    .bind(&token.hash()[..])
    .bind(user)
    .bind(for_api)
    .bind(now)
    .bind(now + LONGEST_IDLE)
    .execute(connection)
    .await?;
    Ok(())
}

async fn user_in(connection: &mut SqliteConnection, token: &Token) -> sqlx::Result<Option<User>> {
    sqlx::query_as(
        "SELECT id, login, role FROM sessions JOIN users ON id = user_id
         WHERE token_hash = ? AND expires_at > ?",
    )
    .bind(&token.hash()[..])
    .bind(clock::now())
    .fetch_optional(connection)
    .await
}

/// Starts a session. A browser's earlier one ends, and a guest's work passes to the account.
pub async fn start(
    connection: &mut SqliteConnection,
    account: UserId,
    client: Client<'_>,
) -> sqlx::Result<Token> {
    if let Client::Browser(earlier) = client {
        if let Some(guest) = user_in(connection, earlier).await?.filter(User::is_guest) {
            adopt_guest(connection, guest.id, account).await?;
        }
        end(&mut *connection, earlier).await?;
    }
    let token = Token::random();
    insert(connection, &token, account, matches!(client, Client::Api)).await?;
    Ok(token)
}

async fn adopt_guest(
    connection: &mut SqliteConnection,
    guest: UserId,
    account: UserId,
) -> sqlx::Result<()> {
    sqlx::query(
        "UPDATE attempts SET user_id = ?1 WHERE user_id = ?2;
         UPDATE quizzes SET user_id = ?1 WHERE user_id = ?2;
         DELETE FROM users WHERE id = ?2",
    )
    .bind(account)
    .bind(guest)
    .execute(connection)
    .await?;
    Ok(())
}

/// Makes a guest of a browser that has no user yet. Two requests at once get the same guest.
pub async fn start_guest(database: &Database, token: &Token) -> sqlx::Result<UserId> {
    let mut transaction = database.begin().await?;
    if let Some(user) = user_in(&mut transaction, token).await? {
        return Ok(user.id);
    }
    let guest = sqlx::query_scalar("INSERT INTO users (created_at) VALUES (?) RETURNING id")
        .bind(clock::now())
        .fetch_one(&mut *transaction)
        .await?;
    insert(&mut transaction, token, guest, false).await?;
    transaction.commit().await?;
    Ok(guest)
}

pub async fn end(executor: impl SqliteExecutor<'_>, token: &Token) -> sqlx::Result<()> {
    sqlx::query("DELETE FROM sessions WHERE token_hash = ?")
        .bind(&token.hash()[..])
        .execute(executor)
        .await?;
    Ok(())
}

/// A user's sessions: this one, and then the latest first.
pub async fn list(database: &Database, user: UserId, this: &Token) -> sqlx::Result<Vec<Session>> {
    sqlx::query_as(
        "SELECT hex(substr(token_hash, 1, 8)) AS id, for_api, started_at, token_hash = ? AS is_this
         FROM sessions WHERE user_id = ? AND expires_at > ?
         ORDER BY is_this DESC, started_at DESC LIMIT 100",
    )
    .bind(&this.hash()[..])
    .bind(user)
    .bind(clock::now())
    .fetch_all(database.reader())
    .await
}

/// Ends the session that has this id in its owner's list.
pub async fn end_listed(database: &Database, user: UserId, id: &str) -> sqlx::Result<()> {
    sqlx::query("DELETE FROM sessions WHERE user_id = ? AND hex(substr(token_hash, 1, 8)) = ?")
        .bind(user)
        .bind(id)
        .execute(database.writer())
        .await?;
    Ok(())
}

/// Ends every session of a user but `kept`.
pub async fn end_all(
    executor: impl SqliteExecutor<'_>,
    user: UserId,
    kept: Option<&Token>,
) -> sqlx::Result<()> {
    sqlx::query("DELETE FROM sessions WHERE user_id = ? AND token_hash IS NOT ?")
        .bind(user)
        .bind(kept.map(|token| token.hash().to_vec()))
        .execute(executor)
        .await?;
    Ok(())
}
