//! The data folder, which only its owner can read.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow};

const DATABASE: &str = "loopquiz.sqlite3";
const LOCK: &str = "loopquiz.lock";
const BACKUPS: &str = "backups";

pub fn database_in(folder: &Path) -> PathBuf {
    folder.join(DATABASE)
}

pub fn backups_in(folder: &Path) -> io::Result<PathBuf> {
    let backups = folder.join(BACKUPS);
    fs::create_dir_all(&backups)?;
    restrict(&backups, 0o700).map(|()| backups)
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn restrict(path: &Path, mode: u32) -> io::Result<()> {
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))?;
    Ok(())
}

/// Creates an empty file that nobody else can read. SQLite gives its side files the same mode.
pub fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(true).open(path)
}

/// Returns the path of the database.
pub fn prepare(folder: &Path) -> Result<PathBuf> {
    let file = database_in(folder);
    let prepare = || {
        fs::create_dir_all(folder)?;
        let is_ours = |name: &str| name.starts_with("loopquiz.") || name == BACKUPS;
        // A folder that holds other things too, such as a home folder, keeps its mode.
        if fs::read_dir(folder)?
            .flatten()
            .all(|entry| is_ours(&entry.file_name().to_string_lossy()))
        {
            restrict(folder, 0o700)?;
        }
        if file.exists() {
            restrict(&file, 0o600)
        } else {
            create_private(&file).map(drop)
        }
    };
    prepare().with_context(|| format!("cannot use {} as the data folder", folder.display()))?;
    Ok(file)
}

/// Held by the server while it runs, and by `restore`.
pub fn lock(folder: &Path) -> Result<File> {
    prepare(folder)?;
    let lock = create_private(&folder.join(LOCK))
        .with_context(|| format!("cannot write to {}", folder.display()))?;
    lock.try_lock().map_err(|_| {
        anyhow!(
            "a loopquiz server is running on {}; stop it first",
            folder.display()
        )
    })?;
    Ok(lock)
}
