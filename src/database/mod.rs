//! The SQLite file. Each module keeps its own queries.

pub mod backups;
mod batches;
pub mod folder;
mod lookups;
mod tuning;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, ensure};
use sqlx::{
    FromRow, Sqlite, SqlitePool, Transaction,
    migrate::Migrator,
    sqlite::{
        SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteRow, SqliteSynchronous,
    },
};

pub(crate) use lookups::lookup;

use self::{batches::Batches, lookups::Lookups};

static MIGRATIONS: Migrator = sqlx::migrate!();
/// How long a write waits for another program that has locked the file.
const LONGEST_LOCK: Duration = Duration::from_secs(3);
/// One of them is kept for lookups.
const READERS: u32 = 5;

#[derive(Clone)]
pub struct Database {
    folder: PathBuf,
    readers: SqlitePool,
    /// SQLite has one writer at a time, so writers queue here and not in its busy loop.
    writer: SqlitePool,
    batches: Batches,
    lookups: Lookups,
}

fn pool(size: u32) -> SqlitePoolOptions {
    tuning::stop_counting_memory();
    let pool = SqlitePoolOptions::new()
        .max_connections(size)
        .test_before_acquire(false)
        .acquire_timeout(Duration::from_secs(10));
    pool.after_connect(|connection, _| Box::pin(tuning::keep_query_plans(connection)))
}

/// A constraint or a trigger refused the statement; the database itself is well.
pub fn is_violation(error: &sqlx::Error) -> bool {
    const SQLITE_CONSTRAINT: u32 = 19;
    let extended = error
        .as_database_error()
        .and_then(|error| error.code()?.parse::<u32>().ok());
    extended.is_some_and(|code| code & 0xff == SQLITE_CONSTRAINT)
}

/// The last migration that a file has had, or 0 for a new file.
async fn version_of(pool: &SqlitePool) -> sqlx::Result<i64> {
    if sqlx::query("SELECT 1 FROM sqlite_schema WHERE name = '_sqlx_migrations'")
        .fetch_optional(pool)
        .await?
        .is_none()
    {
        return Ok(0);
    }
    sqlx::query_scalar("SELECT coalesce(max(version), 0) FROM _sqlx_migrations")
        .fetch_one(pool)
        .await
}

fn own_version() -> i64 {
    MIGRATIONS
        .iter()
        .map(|migration| migration.version)
        .max()
        .unwrap_or_default()
}

fn refuse_newer(file: &Path, version: i64) -> anyhow::Result<()> {
    ensure!(
        version <= own_version(),
        "{} was written by a newer loopquiz (database version {version}; this one knows {}). \
         Run the newer one, or restore a backup from before the upgrade",
        file.display(),
        own_version()
    );
    Ok(())
}

impl Database {
    /// Creates the folder and the file if need be. An older file is backed up and then migrated.
    pub async fn open(folder: &Path) -> anyhow::Result<Self> {
        let file = folder::prepare(folder)?;
        // With anything less than FULL, a power cut can lose an answer that was acknowledged.
        let options = SqliteConnectOptions::new()
            .filename(&file)
            .synchronous(SqliteSynchronous::Full)
            .busy_timeout(LONGEST_LOCK);
        // A trigger journals its statement, which would otherwise take a temporary file each time.
        let writer = pool(1)
            .connect_with(
                options
                    .clone()
                    .journal_mode(SqliteJournalMode::Wal)
                    .pragma("temp_store", "MEMORY"),
            )
            .await;
        let writer = writer.with_context(|| format!("cannot open {}", file.display()))?;
        let version = version_of(&writer)
            .await
            .with_context(|| format!("cannot read {}", file.display()))?;
        refuse_newer(&file, version)?;
        if version < own_version() {
            if version > 0 {
                backups::before_migration(folder, version)
                    .await
                    .context("cannot back up before migrating")?;
            }
            MIGRATIONS
                .run(&writer)
                .await
                .with_context(|| format!("cannot migrate {}", file.display()))?;
        }
        let readers = pool(READERS).connect_lazy_with(options.read_only(true));
        Ok(Self {
            folder: folder.to_owned(),
            lookups: Lookups::start(readers.clone()),
            readers,
            batches: Batches::start(writer.clone()),
            writer,
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn read(&self) -> &SqlitePool {
        &self.readers
    }

    /// For a quick read that a whole class makes at once. `sql` comes from `lookup!`, and `given` is an array.
    pub async fn look_up<T: for<'r> FromRow<'r, SqliteRow>>(
        &self,
        sql: &'static str,
        given: serde_json::Value,
    ) -> sqlx::Result<Vec<T>> {
        self.lookups
            .rows(sql, given)
            .await?
            .iter()
            .map(T::from_row)
            .collect()
    }

    pub async fn write(&self) -> sqlx::Result<Transaction<'static, Sqlite>> {
        self.writer.begin_with("BEGIN IMMEDIATE").await
    }

    /// For a single statement.
    pub fn writer(&self) -> &SqlitePool {
        &self.writer
    }

    /// For what a whole class writes at once: rows that wait together share one statement and one sync.
    ///
    /// `sql` reads its rows from `jsonb_each(?)`. If it returns pairs of a row's `key` field and an id, this
    /// gives the row's id. It returns only when the row is on disk.
    pub async fn write_batched(
        &self,
        sql: &'static str,
        row: serde_json::Value,
    ) -> sqlx::Result<Option<i64>> {
        self.batches.write(sql, row).await
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}
