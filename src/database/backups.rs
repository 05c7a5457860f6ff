//! Consistent copies of the database, and putting one back.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use jiff::tz::TimeZone;
use sqlx::{SqlitePool, sqlite::SqliteConnectOptions};

use super::{folder, pool, refuse_newer, version_of};
use crate::clock;

const DAILY_KEPT: usize = 7;

async fn read_only(file: &Path) -> sqlx::Result<SqlitePool> {
    pool(1)
        .connect_with(SqliteConnectOptions::new().filename(file).read_only(true))
        .await
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn stamp(pattern: &str) -> String {
    clock::format(clock::now(), &TimeZone::UTC, pattern)
}

/// A copy gets its name only when it is whole and on disk.
async fn copy(from: &Path, to: &Path) -> Result<()> {
    let partial = with_suffix(to, ".partial");
    let written = async {
        let (file, source) = (folder::create_private(&partial)?, read_only(from).await?);
        let copied = sqlx::query("VACUUM INTO ?")
            .bind(std::path::absolute(&partial)?.to_string_lossy())
            .execute(&source)
            .await;
        source.close().await;
        copied?;
        tokio::task::spawn_blocking(move || file.sync_all()).await??;
        anyhow::Ok(fs::rename(&partial, to)?)
    };
    written
        .await
        .inspect_err(|_| drop(fs::remove_file(&partial)))
        .with_context(|| format!("cannot write {}", to.display()))
}

/// The server can go on running, and the database is neither changed nor migrated.
pub async fn take(data: &Path, to: &Path) -> Result<()> {
    ensure!(!to.exists(), "{} already exists", to.display());
    copy(&folder::database_in(data), to).await
}

pub(super) async fn before_migration(data: &Path, version: i64) -> Result<()> {
    let to = folder::backups_in(data)?.join(format!(
        "before-upgrade-from-{version}-{}.sqlite3",
        stamp("%F")
    ));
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
    let names = fs::read_dir(&backups)?
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into_owned());
    let (mut whole, interrupted): (Vec<String>, Vec<String>) = names
        .filter(|name| name.starts_with("daily-"))
        .partition(|name| name.ends_with(".sqlite3"));
    whole.sort();
    let mut outdated = whole.iter().rev().skip(DAILY_KEPT).chain(&interrupted);
    Ok(outdated.try_for_each(|name| fs::remove_file(backups.join(name)))?)
}

/// Returns where the database that it replaced was put, if there was one.
pub async fn restore(data: &Path, backup: &Path) -> Result<Option<PathBuf>> {
    let examined = async {
        let source = read_only(backup).await?;
        let verdict: String = sqlx::query_scalar("PRAGMA integrity_check(1)")
            .fetch_one(&source)
            .await?;
        let version = version_of(&source).await?;
        ensure!(verdict == "ok", "{verdict}");
        ensure!(version > 0, "it holds no loopquiz database");
        Ok(version)
    };
    refuse_newer(
        backup,
        examined
            .await
            .with_context(|| format!("cannot restore from {}", backup.display()))?,
    )?;

    let (_lock, file) = (folder::lock(data)?, folder::database_in(data));
    let incoming = with_suffix(&file, ".restored");
    copy(backup, &incoming).await?;
    // Moved and not read, since it may be damaged. Its log holds its latest answers and goes with it.
    let kept =
        folder::backups_in(data)?.join(format!("before-restore-{}.sqlite3", stamp("%F-%H%M%S")));
    let was_in_use = fs::metadata(&file)?.len() > 0;
    for suffix in ["", "-wal", "-shm"]
        .into_iter()
        .filter(|suffix| was_in_use && with_suffix(&file, suffix).exists())
    {
        fs::rename(with_suffix(&file, suffix), with_suffix(&kept, suffix))?;
    }
    fs::rename(incoming, file)?;
    Ok(was_in_use.then_some(kept))
}
