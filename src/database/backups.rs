//! Consistent copies of the database, and putting one back.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use jiff::tz::TimeZone;
use sqlx::{SqlitePool, sqlite::SqliteConnectOptions};

use super::{folder, pool, schema};
use crate::clock;

const DAILY_KEPT: usize = 7;

/// Copies the database to a new file. The server can go on running, and nothing is migrated.
pub async fn take(data: &Path, to: &Path) -> Result<()> {
    ensure!(!to.exists(), "{} already exists", to.display());
    copy(&folder::database_in(data), to).await
}

pub(super) async fn before_migration(data: &Path, version: i64) -> Result<()> {
    let name = format!("before-upgrade-from-{version}-{}.sqlite3", stamp("%F"));
    let to = folder::backups_in(data)?.join(name);
    copy(&folder::database_in(data), &to).await?;
    tracing::info!(file = %to.display(), "backed up before migrating");
    Ok(())
}

/// Takes today's backup unless there is one, and deletes all but the latest week's.
pub async fn daily(data: &Path) -> Result<()> {
    let backups = folder::backups_in(data)?;
    let today = backups.join(format!("daily-{}.sqlite3", stamp("%F")));
    if !today.exists() {
        take(data, &today).await?;
        tracing::info!(file = %today.display(), "backed up");
    }
    rotate(&backups)
}

fn rotate(backups: &Path) -> Result<()> {
    let (mut whole, interrupted): (Vec<String>, Vec<String>) = fs::read_dir(backups)?
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .filter(|name| name.starts_with("daily-"))
        .partition(|name| name.ends_with(".sqlite3"));
    whole.sort();
    for name in whole.iter().rev().skip(DAILY_KEPT).chain(&interrupted) {
        fs::remove_file(backups.join(name))?;
    }
    Ok(())
}

/// Puts a backup in the database's place. Returns where the replaced database went, if any.
pub async fn restore(data: &Path, backup: &Path) -> Result<Option<PathBuf>> {
    let version = examine(backup)
        .await
        .with_context(|| format!("cannot restore from {}", backup.display()))?;
    schema::refuse_newer(backup, version)?;

    let _lock = folder::lock(data)?;
    let file = folder::database_in(data);
    let incoming = with_suffix(&file, ".restored");
    copy(backup, &incoming).await?;
    let replaced = set_aside(data)?;
    fs::rename(incoming, file)?;
    Ok(replaced)
}

/// Checks that a file is a whole loopquiz database, and returns its version.
async fn examine(file: &Path) -> Result<i64> {
    let source = read_only(file).await?;
    let verdict: String = sqlx::query_scalar("PRAGMA integrity_check(1)")
        .fetch_one(&source)
        .await?;
    let version = schema::version_of(&source).await?;
    ensure!(verdict == "ok", "{verdict}");
    ensure!(version > 0, "it holds no loopquiz database");
    Ok(version)
}

/// Moves the database to the backups. It is not read, since it may be damaged.
fn set_aside(data: &Path) -> Result<Option<PathBuf>> {
    let file = folder::database_in(data);
    if fs::metadata(&file)?.len() == 0 {
        return Ok(None);
    }
    let name = format!("before-restore-{}.sqlite3", stamp("%F-%H%M%S"));
    let kept = folder::backups_in(data)?.join(name);
    // Its log holds its latest answers, and goes with it.
    for suffix in ["", "-wal", "-shm"] {
        if with_suffix(&file, suffix).exists() {
            fs::rename(with_suffix(&file, suffix), with_suffix(&kept, suffix))?;
        }
    }
    Ok(Some(kept))
}

/// Copies a database. The copy gets its name only when it is whole and on disk.
async fn copy(from: &Path, to: &Path) -> Result<()> {
    let partial = with_suffix(to, ".partial");
    let written = async {
        vacuum_into(from, &partial).await?;
        anyhow::Ok(fs::rename(&partial, to)?)
    };
    let outcome = written.await;
    if outcome.is_err() {
        let _ = fs::remove_file(&partial);
    }
    outcome.with_context(|| format!("cannot write {}", to.display()))
}

async fn vacuum_into(from: &Path, to: &Path) -> Result<()> {
    let file = folder::create_private(to)?;
    let source = read_only(from).await?;
    let copied = sqlx::query("VACUUM INTO ?")
        .bind(std::path::absolute(to)?.to_string_lossy())
        .execute(&source)
        .await;
    source.close().await;
    copied?;
    Ok(tokio::task::spawn_blocking(move || file.sync_all()).await??)
}

async fn read_only(file: &Path) -> sqlx::Result<SqlitePool> {
    let options = SqliteConnectOptions::new().filename(file).read_only(true);
    pool(1).connect_with(options).await
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn stamp(pattern: &str) -> String {
    clock::now().format(&TimeZone::UTC, pattern)
}
