//! The browsers that an account has signed in on.
//!
//! Guesses in one of them are counted apart, so that wrong ones made elsewhere cannot lock the
//! owner out of it. A browser holds one random token, however many accounts have used it.

use sqlx::SqliteConnection;

use super::sessions::Token;
use crate::{database::Database, ids::UserId, text};

/// Enough for every computer of a classroom. Past it, the one longest unused is forgotten.
const MOST_PER_ACCOUNT: u32 = 50;

/// One browser, as one account that has signed in on it knows it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct KnownBrowser([u8; 32]);

fn proof(browser: &Token, user: UserId) -> [u8; 32] {
    browser.derive(&format!("browser of {user}"))
}

/// `None` unless the account with this login has signed in on this browser.
pub async fn recognise(
    database: &Database,
    browser: &Token,
    login: &str,
) -> sqlx::Result<Option<KnownBrowser>> {
    let known: Vec<(UserId, Vec<u8>)> = sqlx::query_as(
        "SELECT user_id, proof FROM users JOIN known_browsers ON user_id = users.id
         WHERE login_key = ?",
    )
    .bind(text::fold(login))
    .fetch_all(database.reader())
    .await?;
    Ok(known.into_iter().find_map(|(user, stored)| {
        let proof = proof(browser, user);
        (stored == proof).then_some(KnownBrowser(proof))
    }))
}

pub async fn remember(
    connection: &mut SqliteConnection,
    browser: &Token,
    user: UserId,
) -> sqlx::Result<()> {
    sqlx::query(
        "INSERT OR REPLACE INTO known_browsers (user_id, proof) VALUES (?1, ?2);
         DELETE FROM known_browsers WHERE id IN (
             SELECT id FROM known_browsers WHERE user_id = ?1 ORDER BY id DESC LIMIT -1 OFFSET ?3
         )",
    )
    .bind(user)
    .bind(&proof(browser, user)[..])
    .bind(MOST_PER_ACCOUNT)
    .execute(connection)
    .await?;
    Ok(())
}

pub(super) async fn forget_all(
    connection: &mut SqliteConnection,
    user: UserId,
) -> sqlx::Result<()> {
    sqlx::query("DELETE FROM known_browsers WHERE user_id = ?")
        .bind(user)
        .execute(connection)
        .await?;
    Ok(())
}
