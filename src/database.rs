//! The SQLite file. Each module keeps its own queries.

use std::{path::Path, time::Duration};

use anyhow::Context;
use sqlx::{
    Sqlite, SqlitePool, Transaction,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

const FILE_NAME: &str = "loopquiz.sqlite3";

#[derive(Clone)]
pub struct Database {
    readers: SqlitePool,
    /// SQLite has one writer at a time, so writers queue here and not in its busy loop.
    writer: SqlitePool,
}

impl Database {
    /// Creates the folder and the file if need be, and migrates the file.
    pub async fn open(folder: &Path) -> anyhow::Result<Self> {
        let mut builder = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder
            .recursive(true)
            .create(folder)
            .with_context(|| format!("cannot create the data folder {}", folder.display()))?;

        let file = folder.join(FILE_NAME);
        // With anything less than FULL, a power cut can lose an answer that was acknowledged.
        let options = SqliteConnectOptions::new().filename(&file).synchronous(SqliteSynchronous::Full);
        let pool = |size| {
            SqlitePoolOptions::new()
                .max_connections(size)
                .test_before_acquire(false)
                .acquire_timeout(Duration::from_secs(10))
        };
        let writer =
            pool(1).connect_with(options.clone().create_if_missing(true).journal_mode(SqliteJournalMode::Wal)).await;
        let writer = writer.with_context(|| format!("cannot open {}", file.display()))?;
        sqlx::migrate!().run(&writer).await.with_context(|| format!("cannot migrate {}", file.display()))?;
        Ok(Self { readers: pool(4).connect_lazy_with(options.read_only(true)), writer })
    }

    pub fn exists_in(folder: &Path) -> bool {
        folder.join(FILE_NAME).is_file()
    }

    pub fn read(&self) -> &SqlitePool {
        &self.readers
    }

    pub async fn write(&self) -> sqlx::Result<Transaction<'static, Sqlite>> {
        self.writer.begin_with("BEGIN IMMEDIATE").await
    }

    /// For a single statement.
    pub fn writer(&self) -> &SqlitePool {
        &self.writer
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}
