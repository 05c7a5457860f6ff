use std::{
    path::Path,
    sync::{Arc, RwLock},
};

use super::{PublicAddress, limits::Limits, templates};
use crate::{
    accounts::Guesses,
    course::{store::LiveCatalog, updating},
    database::Database,
    grading::Grader,
    sandbox::Sandbox,
    settings::Settings,
};

/// What every request can reach.
pub struct Site {
    pub database: Database,
    pub catalog: LiveCatalog,
    pub sandbox: Arc<Sandbox>,
    pub grader: Grader,
    pub templates: tera::Tera,
    pub address: PublicAddress,
    pub limits: Limits,
    pub guesses: Guesses,
    settings: RwLock<Settings>,
}

impl Site {
    pub async fn open(data: &Path, address: PublicAddress) -> anyhow::Result<Self> {
        let (database, sandbox) = (updating::open(data).await?, Arc::new(Sandbox::new()?));
        Ok(Self {
            catalog: LiveCatalog::load(&database).await?,
            grader: Grader::new(database.clone(), sandbox.clone()),
            templates: templates::load()?,
            limits: Limits::default(),
            guesses: Guesses::default(),
            settings: RwLock::new(Settings::load(&database).await?),
            address,
            database,
            sandbox,
        })
    }

    pub fn settings(&self) -> Settings {
        *self.settings.read().expect("never poisoned")
    }

    pub async fn change_settings(&self, settings: Settings) -> sqlx::Result<()> {
        settings.store(&self.database).await?;
        *self.settings.write().expect("never poisoned") = settings;
        Ok(())
    }

    pub async fn refresh_catalog(&self) -> sqlx::Result<()> {
        self.catalog.refresh(&self.database).await
    }
}
