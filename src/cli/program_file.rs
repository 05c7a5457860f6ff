//! Reads a program from disk, with the data files beside it that it turns out to need.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use crate::{
    engine::{Checker, ModuleKind, Program, Refusal, Rule},
    sandbox::watchdog::EngineThread,
};

/// A file that is found can lead the program to another.
const ROUNDS: usize = 20;

/// Reads a little past the limit, which is enough for the engine to refuse the file.
fn read_bounded(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read =
        fs::File::open(path).and_then(|file| file.take(2 * limit as u64).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    anyhow::ensure!(
        bytes.len() < 2 * limit,
        "{} is larger than {} KB",
        path.display(),
        limit / 1024
    );
    Ok(bytes)
}

pub fn read_text(path: &Path, limit: usize) -> Result<String> {
    Ok(crate::text::decode(&read_bounded(path, limit)?))
}

/// The `type` of the nearest package.json, which decides for a `.js` file.
fn package_type(file: &Path) -> Option<ModuleKind> {
    let manifest = file
        .ancestors()
        .skip(1)
        .find_map(|folder| fs::read(folder.join("package.json")).ok())?;
    match serde_json::from_str::<serde_json::Value>(&crate::text::decode(&manifest)).ok()?["type"]
        .as_str()?
    {
        "module" => Some(ModuleKind::Module),
        "commonjs" => Some(ModuleKind::CommonJs),
        _ => None,
    }
}

/// Gives the program what lies at this path from its folder: a file, or the entries of a folder.
fn bring_in(program: &mut Program, folder: &Path, name: &str) -> Result<()> {
    let path = folder.join(name);
    let mut entries = vec![(name.to_owned(), path.clone())];
    if let Ok(listing) = fs::read_dir(&path) {
        let prefix = if name.is_empty() {
            String::new()
        } else {
            format!("{name}/")
        };
        entries.extend(listing.flatten().map(|entry| {
            (
                format!("{prefix}{}", entry.file_name().to_string_lossy()),
                entry.path(),
            )
        }));
    }
    for (name, path) in entries
        .into_iter()
        .filter(|(name, _)| !name.is_empty() && *name != program.name)
    {
        if path.is_dir() {
            program.files.insert(format!("{name}/"), String::new());
        } else if path.is_file() {
            // Byte for byte, since a program can see a byte order mark or a carriage return.
            let text = String::from_utf8(read_bounded(&path, Program::MAX_FILES_BYTES)?);
            program.files.insert(
                name,
                text.with_context(|| {
                    format!("the data file {} is not UTF-8 text", path.display())
                })?,
            );
        }
    }
    Ok(())
}

/// Asks the engine a question about the program in `file`, under the watchdog.
pub fn ask<T: Send + 'static>(
    file: &Path,
    question: impl Fn(&Program, Checker) -> Result<T, Refusal> + Send + 'static,
) -> Result<Result<T, Refusal>> {
    let source = read_text(file, Program::MAX_SOURCE_BYTES)?;
    let file: PathBuf = std::path::absolute(file)?;
    let work = move || {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let mut program = Program::new(&name, &source);
        if name.ends_with(".js") {
            program.module = package_type(&file).unwrap_or(program.module);
        }
        for _ in 0..ROUNDS {
            let mut checker = match Checker::new(&program) {
                Ok(checker) => checker,
                Err(refusal) => return Ok(Err(refusal)),
            };
            let first_look = checker.first_orders(Rule::default());
            let known = program.files.len();
            for name in checker.looked_for() {
                bring_in(&mut program, file.parent().unwrap_or(&file), name)?;
            }
            if program.files.len() == known {
                return Ok(first_look.and_then(|_| question(&program, checker)));
            }
        }
        anyhow::bail!("the program opens more than {ROUNDS} files one after another")
    };
    EngineThread::spawn()?
        .run(work)
        .unwrap_or_else(|timeout| Ok(Err(timeout)))
}
