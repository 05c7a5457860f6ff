//! Browser sessions and API tokens.

use serde::Serialize;
use serde_json::json;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::{User, UserId};
use crate::{
    clock::DAY,
    database::{Database, lookup},
};

/// A session ends after this long unused.
const LIFETIME_SECONDS: i64 = 60 * DAY;
/// And after this long in any case.
const LONGEST_SECONDS: i64 = 180 * DAY;
/// Using a session moves its end at most once in this time, so that reading a page writes nothing.
const RENEWAL_SECONDS: i64 = DAY;

/// A browser gets one on its first visit. The database learns of it only with the first answer.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    pub fn random() -> Self {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).expect("the system gives random bytes");
        Self(hex::encode(bytes))
    }

    pub fn parse(text: &str) -> Option<Self> {
        (text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit()))
            .then(|| Self(text.to_owned()))
    }

    pub fn secret(&self) -> &str {
        &self.0
    }

    fn hash(&self) -> Vec<u8> {
        Sha256::digest(&self.0).to_vec()
    }

    /// What this session's forms carry. Another site can neither read it nor work it out.
    pub fn csrf(&self) -> String {
        hex::encode(&Sha256::digest(format!("csrf {}", self.0))[..16])
    }

    /// Tells this browser from others in one place, without linking it to an account or to other places.
    pub fn alias(&self, place: &str) -> String {
        hex::encode(&Sha256::digest(format!("alias {place} {}", self.0))[..12])
    }

    pub fn accepts_csrf(&self, sent: &str) -> bool {
        self.csrf().as_bytes().ct_eq(sent.as_bytes()).into()
    }
}

#[derive(Serialize, sqlx::FromRow)]
pub struct Session {
    /// The start of its hash.
    pub id: String,
    pub for_api: bool,
    pub started_at: i64,
    pub is_this: bool,
}

pub async fn user(database: &Database, token: &Token) -> sqlx::Result<Option<User>> {
    #[derive(sqlx::FromRow)]
    struct Found {
        #[sqlx(flatten)]
        user: User,
        needs_renewal: bool,
    }
    let sql = lookup!(
        "id, login, role, expires_at < min(unixepoch() + given1, started_at + given2) AS needs_renewal",
        "sessions ON token_hash = unhex(given0) JOIN users ON id = user_id WHERE expires_at > unixepoch()"
    );
    let found: Option<Found> = database
        .look_up(
            sql,
            json!([
                hex::encode(token.hash()),
                LIFETIME_SECONDS - RENEWAL_SECONDS,
                LONGEST_SECONDS
            ]),
        )
        .await?
        .pop();
    if found.as_ref().is_some_and(|found| found.needs_renewal) {
        tokio::spawn(renew(database.clone(), token.clone()));
    }
    Ok(found.map(|found| found.user))
}

async fn renew(database: Database, token: Token) {
    let renewal =
        "UPDATE sessions SET expires_at = min(unixepoch() + (value ->> 'idle'), started_at + (value ->> 'longest'))
                   FROM jsonb_each(?) WHERE token_hash = unhex(value ->> 'hash')";
    let row = json!({ "hash": hex::encode(token.hash()), "idle": LIFETIME_SECONDS, "longest": LONGEST_SECONDS });
    if let Err(error) = database.write_batched(renewal, row).await {
        tracing::warn!(%error, "a session was not renewed");
    }
}

async fn attach(
    executor: impl sqlx::SqliteExecutor<'_>,
    token: &Token,
    user: UserId,
    for_api: bool,
) -> sqlx::Result<()> {
    let insert = sqlx::query(
        "INSERT OR REPLACE INTO sessions (token_hash, user_id, for_api, started_at, expires_at) VALUES (?, ?, ?, unixepoch(), unixepoch() + ?)",
    );
    insert
        .bind(token.hash())
        .bind(user)
        .bind(for_api)
        .bind(LIFETIME_SECONDS)
        .execute(executor)
        .await
        .map(drop)
}

pub async fn start(database: &Database, user: UserId, for_api: bool) -> sqlx::Result<Token> {
    let token = Token::random();
    attach(database.writer(), &token, user, for_api).await?;
    Ok(token)
}

/// Makes a guest of a browser that has no user yet. Two requests at once get the same guest.
pub async fn start_guest(database: &Database, token: &Token) -> sqlx::Result<UserId> {
    let mut transaction = database.write().await?;
    let known = sqlx::query_scalar(
        "SELECT user_id FROM sessions WHERE token_hash = ? AND expires_at > unixepoch()",
    );
    if let Some(user) = known
        .bind(token.hash())
        .fetch_optional(&mut *transaction)
        .await?
    {
        return Ok(user);
    }
    let guest = sqlx::query("INSERT INTO users DEFAULT VALUES")
        .execute(&mut *transaction)
        .await?
        .last_insert_rowid();
    attach(&mut *transaction, token, guest, false).await?;
    transaction.commit().await?;
    Ok(guest)
}

pub async fn end(database: &Database, token: &Token) -> sqlx::Result<()> {
    sqlx::query("DELETE FROM sessions WHERE token_hash = ?")
        .bind(token.hash())
        .execute(database.writer())
        .await
        .map(drop)
}

/// The latest first.
pub async fn list(database: &Database, user: UserId, this: &Token) -> sqlx::Result<Vec<Session>> {
    sqlx::query_as(
        "SELECT hex(substr(token_hash, 1, 8)) AS id, for_api, started_at, token_hash = ? AS is_this
         FROM sessions WHERE user_id = ? AND expires_at > unixepoch() ORDER BY is_this DESC, started_at DESC LIMIT 100",
    )
    .bind(this.hash())
    .bind(user)
    .fetch_all(database.read())
    .await
}

pub async fn end_listed(database: &Database, user: UserId, id: &str) -> sqlx::Result<()> {
    let delete =
        sqlx::query("DELETE FROM sessions WHERE user_id = ? AND hex(substr(token_hash, 1, 8)) = ?");
    delete
        .bind(user)
        .bind(id)
        .execute(database.writer())
        .await
        .map(drop)
}

pub async fn end_all(
    executor: impl sqlx::SqliteExecutor<'_>,
    user: UserId,
    kept: Option<&Token>,
) -> sqlx::Result<()> {
    let delete = sqlx::query("DELETE FROM sessions WHERE user_id = ? AND token_hash IS NOT ?");
    delete
        .bind(user)
        .bind(kept.map(Token::hash))
        .execute(executor)
        .await
        .map(drop)
}
