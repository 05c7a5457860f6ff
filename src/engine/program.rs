//! The engine's input: a program and its data files.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::script::syntax;

/// A JavaScript file, with all the files that it can read.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Program {
    /// The name under which the program finds its own file.
    pub name: String,
    pub source: String,
    pub module: ModuleKind,
    /// Data files by their path from the program's folder. A name that ends in `/` is a folder.
    pub files: BTreeMap<String, String>,
}

/// Whether a file is CommonJS or an ES module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ModuleKind {
    #[serde(rename = "cjs")]
    CommonJs,
    #[serde(rename = "esm")]
    Module,
}

impl Program {
    pub const MAX_SOURCE_BYTES: usize = 256 * 1024;
    pub const MAX_FILES_BYTES: usize = 2 * 1024 * 1024;

    /// A program with no data files. Its module kind is taken as Node does outside a package: from
    /// the extension, or else from the syntax.
    pub fn new(name: &str, source: &str) -> Self {
        let source = source.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let is_module = name.ends_with(".mjs")
            || (!name.ends_with(".cjs")
                && source.len() <= Self::MAX_SOURCE_BYTES
                && syntax::needs_module(&source));
        let module = if is_module {
            ModuleKind::Module
        } else {
            ModuleKind::CommonJs
        };
        Self {
            name: name.to_owned(),
            source,
            module,
            files: BTreeMap::new(),
        }
    }
}
