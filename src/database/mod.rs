//! The SQLite file and the ways into it. Each module keeps its own queries.

pub mod backups;
mod batched_reads;
mod batched_writes;
pub mod folder;
mod schema;
mod tuning;

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::Context;
use serde::Serialize;
use sqlx::{
    Sqlite, SqlitePool, Transaction,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

pub use batched_reads::BatchedRead;
pub use batched_writes::{BatchedInsert, BatchedWrite};

use self::{batched_reads::ReadQueue, batched_writes::WriteQueue};

/// How long a write waits for another program that has locked the file.
const LONGEST_LOCK: Duration = Duration::from_secs(3);
/// One of them is kept for batched reads.
const READERS: u32 = 5;

#[derive(Clone)]
pub struct Database {
    folder: PathBuf,
    readers: SqlitePool,
    /// SQLite has one writer at a time, so writers queue here and not in its busy loop.
    writer: SqlitePool,
    read_queue: ReadQueue,
    write_queue: WriteQueue,
}

impl Database {
    /// Opens the database of a data folder, creating or migrating it if need be.
    pub async fn open(folder: &Path) -> anyhow::Result<Self> {
        let file = folder::prepare(folder)?;
        let options = SqliteConnectOptions::new()
            .filename(&file)
            // With anything less, a power cut can lose an answer that was acknowledged.
            .synchronous(SqliteSynchronous::Full)
            .busy_timeout(LONGEST_LOCK);
        let writer_options = options
            .clone()
            .journal_mode(SqliteJournalMode::Wal)
            // A trigger journals its statement, which would otherwise take a temporary file.
            .pragma("temp_store", "MEMORY");
        let writer = pool(1)
            .connect_with(writer_options)
            .await
            .with_context(|| format!("cannot open {}", file.display()))?;
        schema::migrate(&writer, folder).await?;
        let readers = pool(READERS).connect_lazy_with(options.read_only(true));
        Ok(Self {
            folder: folder.to_owned(),
            read_queue: ReadQueue::start(readers.clone()),
            write_queue: WriteQueue::start(writer.clone()),
            readers,
            writer,
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The connections for reading.
    pub fn reader(&self) -> &SqlitePool {
        &self.readers
    }

    /// The connection for a change of one statement.
    pub fn writer(&self) -> &SqlitePool {
        &self.writer
    }

    /// Starts a change of several statements. Other writers wait until it ends.
    pub async fn begin(&self) -> sqlx::Result<Transaction<'static, Sqlite>> {
        self.writer.begin_with("BEGIN IMMEDIATE").await
    }

    pub async fn read_batched<Q: BatchedRead>(&self, query: &Q) -> sqlx::Result<Vec<Q::Row>> {
        self.read_queue.read(query).await
    }

    /// Returns once the change is on disk.
    pub async fn write_batched(&self, change: &impl BatchedWrite) -> sqlx::Result<()> {
        self.write_queue.write(change, None).await?;
        Ok(())
    }

    /// Returns the new row's id once it is on disk, or `None` if the row was already there.
    pub async fn insert_batched<I: BatchedInsert>(&self, row: &I) -> sqlx::Result<Option<I::Id>> {
        let id = self.write_queue.write(row, Some(row.key())).await?;
        Ok(id.map(I::Id::from))
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

/// Whether a constraint or a trigger refused the statement, while the database itself is well.
pub fn is_violation(error: &sqlx::Error) -> bool {
    const SQLITE_CONSTRAINT: u32 = 19;
    let extended_code = error
        .as_database_error()
        .and_then(|error| error.code()?.parse::<u32>().ok());
    extended_code.is_some_and(|code| code & 0xff == SQLITE_CONSTRAINT)
}

fn pool(size: u32) -> SqlitePoolOptions {
    tuning::stop_counting_memory();
    SqlitePoolOptions::new()
        .max_connections(size)
        .test_before_acquire(false)
        .acquire_timeout(Duration::from_secs(10))
        .after_connect(|connection, _| Box::pin(tuning::keep_query_plans(connection)))
}

fn to_json(parameters: &impl Serialize) -> sqlx::Result<String> {
    serde_json::to_string(parameters).map_err(|error| sqlx::Error::Encode(error.into()))
}

fn json_array<'a>(elements: impl IntoIterator<Item = &'a str>) -> String {
    format!("[{}]", Vec::from_iter(elements).join(","))
}

/// The failure of a batch, for each of its callers.
fn copy_of(error: &sqlx::Error) -> sqlx::Error {
    io::Error::other(error.to_string()).into()
}
