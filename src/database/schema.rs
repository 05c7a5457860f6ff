//! The versions of the database's format, and bringing a file up to the latest.

use std::path::Path;

use anyhow::{Context, ensure};
use sqlx::{SqlitePool, migrate::Migrator};

use super::{backups, folder};

static MIGRATIONS: Migrator = sqlx::migrate!();

fn latest_version() -> i64 {
    let versions = MIGRATIONS.iter().map(|migration| migration.version);
    versions.max().unwrap_or_default()
}

/// The last migration that a file has had, or 0 for a new file.
pub async fn version_of(pool: &SqlitePool) -> sqlx::Result<i64> {
    let table = sqlx::query("SELECT 1 FROM sqlite_schema WHERE name = '_sqlx_migrations'")
        .fetch_optional(pool)
        .await?;
    if table.is_none() {
        return Ok(0);
    }
    sqlx::query_scalar("SELECT coalesce(max(version), 0) FROM _sqlx_migrations")
        .fetch_one(pool)
        .await
}

pub fn refuse_newer(file: &Path, version: i64) -> anyhow::Result<()> {
    ensure!(
        version <= latest_version(),
        "{} was written by a newer loopquiz (database version {version}; this one knows {}). \
         Run the newer one, or restore a backup from before the upgrade",
        file.display(),
        latest_version()
    );
    Ok(())
}

/// Migrates the database of a data folder. One that holds anything is backed up first.
pub async fn migrate(writer: &SqlitePool, data: &Path) -> anyhow::Result<()> {
    let file = folder::database_in(data);
    let version = version_of(writer)
        .await
        .with_context(|| format!("cannot read {}", file.display()))?;
    refuse_newer(&file, version)?;
    if version == latest_version() {
        return Ok(());
    }
    if version > 0 {
        backups::before_migration(data, version)
            .await
            .context("cannot back up before migrating")?;
    }
    MIGRATIONS
        .run(writer)
        .await
        .with_context(|| format!("cannot migrate {}", file.display()))
}
