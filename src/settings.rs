//! What admins decide for the whole site.

use std::sync::RwLock;

use serde::{Deserialize, Serialize};
use sqlx::{SqliteExecutor, types::Json};

use crate::{
    database::Database,
    edit::Edit,
    error::{Invalid, Result, require},
    i18n::Lang,
};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The language for a visitor who has not chosen. With none, the browser's is taken.
    pub language: Option<Lang>,
    /// Whether that language is the only one offered.
    pub one_language: bool,
    pub sign_up_closed: bool,
    pub playground_closed: bool,
}

impl Settings {
    pub fn only_language(self) -> Option<Lang> {
        if self.one_language {
            self.language
        } else {
            None
        }
    }
}

/// The stored settings, with a copy in memory because every request reads them.
pub struct LiveSettings(RwLock<Settings>);

async fn stored(executor: impl SqliteExecutor<'_>) -> sqlx::Result<Settings> {
    let Json(settings) = sqlx::query_scalar("SELECT settings FROM site")
        .fetch_one(executor)
        .await?;
    Ok(settings)
}

impl LiveSettings {
    pub async fn load(database: &Database) -> sqlx::Result<Self> {
        Ok(Self(RwLock::new(stored(database.reader()).await?)))
    }

    pub fn current(&self) -> Settings {
        *self.0.read().expect("never poisoned")
    }

    pub async fn change(&self, database: &Database, edit: &Edit<Settings>) -> Result<()> {
        let mut transaction = database.begin().await?;
        let settings = edit.apply_to(&stored(&mut *transaction).await?)?;
        require(
            !settings.one_language || settings.language.is_some(),
            Invalid::ChooseLanguage,
        )?;
        sqlx::query("UPDATE site SET settings = ?")
            .bind(Json(settings))
            .execute(&mut *transaction)
            .await?;
        transaction.commit().await?;
        *self.0.write().expect("never poisoned") = settings;
        Ok(())
    }
}
