//! A course folder as a zip file.

use std::io::{Cursor, Read, Write};

use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::{Files, MANIFEST};
use crate::error::{Invalid, Result, require};

const MOST_ENTRIES: usize = 10_000;
const MOST_BYTES_UNPACKED: u64 = 32 * 1024 * 1024;

pub fn pack(files: &Files) -> anyhow::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        archive.start_file(path, SimpleFileOptions::default())?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// Every file of a zip, in memory. The sizes that it declares are not believed.
pub fn entries(bytes: &[u8]) -> Result<Files> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| Invalid::NotAZip)?;
    require(archive.len() <= MOST_ENTRIES, Invalid::ZipTooLarge)?;
    let mut files = Files::new();
    let mut bytes_left = MOST_BYTES_UNPACKED;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|_| Invalid::NotAZip)?;
        // Windows has written backslashes here.
        let path = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        let mut bytes = Vec::new();
        let size = entry
            .take(bytes_left + 1)
            .read_to_end(&mut bytes)
            .map_err(|_| Invalid::NotAZip)?;
        bytes_left = bytes_left
            .checked_sub(size as u64)
            .ok_or(Invalid::ZipTooLarge)?;
        if !path.ends_with('/') {
            files.insert(path.trim_start_matches("./").to_owned(), bytes);
        }
    }
    Ok(files)
}

/// The course in a zip.
///
/// People zip the folder as often as its contents, and their systems add files of their own.
pub fn unpack(bytes: &[u8]) -> Result<Files> {
    let mut files = entries(bytes)?;
    files.retain(|path, _| !path.split('/').any(super::is_litter));
    let roots = files
        .keys()
        .filter_map(|path| path.strip_suffix(MANIFEST))
        .filter(|root| root.is_empty() || root.ends_with('/'));
    let root = roots
        .min_by_key(|root| root.len())
        .unwrap_or_default()
        .to_owned();
    Ok(files
        .into_iter()
        .filter_map(|(path, bytes)| Some((path.strip_prefix(&root)?.to_owned(), bytes)))
        .collect())
}
