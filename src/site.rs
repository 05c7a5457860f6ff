//! What a running site holds, and who is calling it.

use std::{net::IpAddr, path::Path, sync::Arc};

use tokio::sync::Mutex;

use crate::{
    accounts::{Guesses, User, sessions::Token},
    course::{catalog::LiveCatalog, updating},
    database::Database,
    grading::Grader,
    i18n::Lang,
    ids::UserId,
    limits::Limits,
    practice::Generator,
    sandbox::Sandbox,
    settings::LiveSettings,
};

/// All that the top layer of rules works with. There is one for each data folder.
pub struct Site {
    pub database: Database,
    pub catalog: LiveCatalog,
    pub settings: LiveSettings,
    pub sandbox: Arc<Sandbox>,
    pub grader: Grader,
    pub limits: Limits,
    pub guesses: Guesses,
    /// Held while overdue answers are marked, so that nobody grades the same ones meanwhile.
    pub marking_overdue: Mutex<()>,
}

/// Whoever sent a request, through a page or the API.
#[derive(Clone)]
pub struct Caller {
    /// `None` until a visitor signs in, or becomes a guest by answering.
    pub user: Option<User>,
    pub token: Token,
    /// What tells their browser from others, across signing in and out. It is new and random for
    /// a browser that has not been given one, and for the API.
    pub browser: Token,
    pub address: IpAddr,
    pub lang: Lang,
}

impl Site {
    pub async fn open(data: &Path) -> anyhow::Result<Self> {
        let database = updating::open(data).await?;
        let sandbox = Arc::new(Sandbox::new()?);
        Ok(Self {
            catalog: LiveCatalog::load(&database).await?,
            settings: LiveSettings::load(&database).await?,
            grader: Grader::new(database.clone(), sandbox.clone()),
            limits: Limits::default(),
            guesses: Guesses::default(),
            marking_overdue: Mutex::default(),
            database,
            sandbox,
        })
    }

    pub fn generator(&self) -> Generator<'_> {
        Generator {
            database: &self.database,
            sandbox: &self.sandbox,
        }
    }

    /// Takes in a change to the course.
    pub async fn refresh_catalog(&self) -> sqlx::Result<()> {
        self.catalog.refresh(&self.database).await
    }
}

impl Caller {
    /// The id of an account or a guest.
    pub fn user_id(&self) -> Option<UserId> {
        self.user.as_ref().map(|user| user.id)
    }

    /// The caller's account. A guest has none.
    pub fn account(&self) -> Option<&User> {
        self.user.as_ref().filter(|user| !user.is_guest())
    }

    pub fn account_id(&self) -> Option<UserId> {
        self.account().map(|account| account.id)
    }
}
