//! What admins decide for the whole site.

use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use crate::{database::Database, i18n::Lang};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// For a visitor who has not chosen. With none, the browser's language is taken.
    pub language: Option<Lang>,
    /// That language is the only one offered.
    pub one_language: bool,
    pub sign_up_closed: bool,
    pub playground_closed: bool,
}

impl Settings {
    pub async fn load(database: &Database) -> sqlx::Result<Self> {
        let Json(settings) = sqlx::query_scalar("SELECT settings FROM site")
            .fetch_one(database.read())
            .await?;
        Ok(settings)
    }

    pub async fn store(self, database: &Database) -> sqlx::Result<()> {
        sqlx::query("UPDATE site SET settings = ?")
            .bind(Json(self))
            .execute(database.writer())
            .await
            .map(drop)
    }

    pub fn only_language(self) -> Option<Lang> {
        self.language.filter(|_| self.one_language)
    }
}
