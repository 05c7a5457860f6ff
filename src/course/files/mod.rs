//! A course as a folder of plain files. `docs/course-format.md` describes it.

pub mod archive;
mod reading;
mod writing;

use std::{collections::BTreeMap, fs, io, path::Path};

use rust_embed::Embed;
use serde::{Deserialize, Serialize};

pub use reading::{Item, Reading, read};
pub use writing::write;

use super::Wording;
use crate::i18n::Localized;

const FORMAT: u32 = 1;
const MANIFEST: &str = "course.toml";

#[derive(Embed)]
#[folder = "exercises"]
struct Bundled;

/// Contents by path from the course's folder, with `/` between folders.
pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    format: u32,
    #[serde(default, skip_serializing)]
    strict: bool,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ExampleFile {
    #[serde(skip_serializing_if = "Wording::is_empty")]
    wording: Wording,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    files: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct ExerciseFile {
    /// `kind` and that kind's own keys.
    #[serde(flatten)]
    question: toml::Table,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    private: bool,
    #[serde(default, skip_serializing_if = "Localized::is_empty")]
    title: Localized<String>,
    #[serde(default, skip_serializing_if = "Localized::is_empty")]
    prompt: Localized<String>,
    #[serde(default, skip_serializing_if = "Localized::is_empty")]
    explanation: Localized<String>,
    #[serde(default, skip_serializing_if = "Wording::is_empty")]
    wording: Wording,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    files: BTreeMap<String, String>,
}

pub fn bundled() -> Files {
    Bundled::iter()
        .filter_map(|path| Some((path.to_string(), Bundled::get(&path)?.data.into_owned())))
        .collect()
}

/// What git, editors and file managers leave is not part of a course.
fn is_litter(name: &str) -> bool {
    name.starts_with('.') || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
}

pub fn from_folder(folder: &Path) -> io::Result<Files> {
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !is_litter(&entry.file_name().to_string_lossy())
    };
    let mut files = Files::new();
    for entry in walkdir::WalkDir::new(folder)
        .max_depth(3)
        .into_iter()
        .filter_entry(is_visible)
    {
        let entry = entry?;
        if entry.file_type().is_file() {
            let parts = entry
                .path()
                .iter()
                .skip(entry.path().iter().count() - entry.depth());
            files.insert(
                parts
                    .map(|part| part.to_string_lossy())
                    .collect::<Vec<_>>()
                    .join("/"),
                fs::read(entry.path())?,
            );
        }
    }
    Ok(files)
}

/// The folder must be new or empty: files left from another course would become part of this one.
pub fn to_folder(files: &Files, folder: &Path) -> io::Result<()> {
    if folder.exists() && !from_folder(folder)?.is_empty() {
        return Err(io::Error::new(
            io::ErrorKind::DirectoryNotEmpty,
            "the folder is not empty",
        ));
    }
    for (name, bytes) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, bytes)?;
    }
    Ok(())
}
