//! Browser sessions and API tokens.

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::{User, UserId};
use crate::database::Database;

/// A session ends after this long unused.
const LIFETIME_SECONDS: i64 = 60 * 24 * 60 * 60;
/// Using a session moves its end at most once in this time, so that reading a page writes nothing.
const RENEWAL_SECONDS: i64 = 24 * 60 * 60;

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
        (text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| Self(text.to_owned()))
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

    pub fn accepts_csrf(&self, sent: &str) -> bool {
        self.csrf().as_bytes().ct_eq(sent.as_bytes()).into()
    }
}

pub async fn user(database: &Database, token: &Token) -> sqlx::Result<Option<User>> {
    let found: Option<(UserId, Option<String>, i64)> = sqlx::query_as(
        "SELECT id, login, expires_at - unixepoch() FROM sessions JOIN users ON id = user_id WHERE token_hash = ? AND expires_at > unixepoch()",
    )
    .bind(token.hash())
    .fetch_optional(database.read())
    .await?;
    let Some((id, login, seconds_left)) = found else { return Ok(None) };
    if seconds_left < LIFETIME_SECONDS - RENEWAL_SECONDS {
        let renewal = sqlx::query("UPDATE sessions SET expires_at = unixepoch() + ? WHERE token_hash = ?")
            .bind(LIFETIME_SECONDS)
            .bind(token.hash());
        if let Err(error) = renewal.execute(database.writer()).await {
            tracing::warn!(%error, "a session was not renewed");
        }
    }
    Ok(Some(User { id, login }))
}

async fn attach(executor: impl sqlx::SqliteExecutor<'_>, token: &Token, user: UserId) -> sqlx::Result<()> {
    let insert =
        sqlx::query("INSERT OR REPLACE INTO sessions (token_hash, user_id, expires_at) VALUES (?, ?, unixepoch() + ?)");
    insert.bind(token.hash()).bind(user).bind(LIFETIME_SECONDS).execute(executor).await.map(drop)
}

pub async fn start(database: &Database, user: UserId) -> sqlx::Result<Token> {
    let token = Token::random();
    attach(database.writer(), &token, user).await?;
    Ok(token)
}

/// Makes a guest of a browser that has no user yet. Two requests at once get the same guest.
pub async fn start_guest(database: &Database, token: &Token) -> sqlx::Result<UserId> {
    let mut transaction = database.write().await?;
    let known = sqlx::query_scalar("SELECT user_id FROM sessions WHERE token_hash = ? AND expires_at > unixepoch()");
    if let Some(user) = known.bind(token.hash()).fetch_optional(&mut *transaction).await? {
        return Ok(user);
    }
    let guest = sqlx::query("INSERT INTO users DEFAULT VALUES").execute(&mut *transaction).await?.last_insert_rowid();
    attach(&mut *transaction, token, guest).await?;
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
