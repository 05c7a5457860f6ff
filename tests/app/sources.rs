//! The project's own files, for the tests that read them.

use std::{fs, path::Path};

pub struct Source {
    /// From the project's root, with forward slashes.
    pub path: String,
    pub text: String,
}

/// The files under a folder whose names have this ending.
pub fn sources(folder: &str, ending: &str) -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut sources = Vec::new();
    for entry in walkdir::WalkDir::new(root.join(folder)) {
        let entry = entry.unwrap();
        let path = entry.path().strip_prefix(root).unwrap().to_str().unwrap();
        if entry.file_type().is_file() && path.ends_with(ending) {
            sources.push(Source {
                path: path.replace('\\', "/"),
                text: fs::read_to_string(entry.path()).unwrap(),
            });
        }
    }
    sources
}
