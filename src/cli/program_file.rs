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

/// How many times the program is run to find its files. A file that is found can lead it to another.
const ROUNDS: usize = 20;

/// Reads a file of up to twice the limit. One a little past the limit is left for the engine to refuse.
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
    let manifest: serde_json::Value = serde_json::from_str(&crate::text::decode(&manifest)).ok()?;
    match manifest["type"].as_str()? {
        "module" => Some(ModuleKind::Module),
        "commonjs" => Some(ModuleKind::CommonJs),
        _ => None,
    }
}

/// Gives the program what lies at this path from its folder: a file, or the entries of a folder.
fn bring_in(program: &mut Program, folder: &Path, name: &str) -> Result<()> {
    let path = folder.join(name);
    add_entry(program, name.to_owned(), &path)?;
    let Ok(listing) = fs::read_dir(&path) else {
        return Ok(());
    };
    let prefix = if name.is_empty() {
        String::new()
    } else {
        format!("{name}/")
    };
    for entry in listing.flatten() {
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        add_entry(program, name, &entry.path())?;
    }
    Ok(())
}

/// Gives the program one file, or one folder without its contents.
fn add_entry(program: &mut Program, name: String, path: &Path) -> Result<()> {
    if name.is_empty() || name == program.name {
        return Ok(());
    }
    if path.is_dir() {
        program.files.insert(format!("{name}/"), String::new());
    } else if path.is_file() {
        // Byte for byte, since a program can see a byte order mark or a carriage return.
        let bytes = read_bounded(path, Program::MAX_FILES_BYTES)?;
        let text = String::from_utf8(bytes)
            .with_context(|| format!("the data file {} is not UTF-8 text", path.display()))?;
        program.files.insert(name, text);
    }
    Ok(())
}

/// The program in `file`, without data files.
fn program_in(file: &Path, source: &str) -> Program {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let mut program = Program::new(&name, source);
    if name.ends_with(".js")
        && let Some(module) = package_type(file)
    {
        program.module = module;
    }
    program
}

/// Runs the program and brings in the files that it looks for, until it finds no new ones. Returns
/// a checker of the program as it then is.
fn gather_files(program: &mut Program, folder: &Path) -> Result<Result<Checker, Refusal>> {
    for _ in 0..ROUNDS {
        let mut checker = match Checker::new(program) {
            Ok(checker) => checker,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let first_orders = checker.first_orders(Rule::default());
        let known = program.files.len();
        for name in checker.looked_for() {
            bring_in(program, folder, name)?;
        }
        if program.files.len() == known {
            return Ok(first_orders.map(|_| checker));
        }
    }
    anyhow::bail!("the program opens more than {ROUNDS} files one after another")
}

/// Asks the engine a question about the program in `file`, under the watchdog. The outer error is
/// about the files, and the inner one is the engine's.
pub fn ask<T: Send + 'static>(
    file: &Path,
    question: impl Fn(&Program, Checker) -> Result<T, Refusal> + Send + 'static,
) -> Result<Result<T, Refusal>> {
    let source = read_text(file, Program::MAX_SOURCE_BYTES)?;
    let file: PathBuf = std::path::absolute(file)?;
    let work = move || {
        let mut program = program_in(&file, &source);
        let checker = gather_files(&mut program, file.parent().unwrap_or(&file))?;
        Ok(checker.and_then(|checker| question(&program, checker)))
    };
    match EngineThread::spawn()?.run(work) {
        Ok(answered) => answered,
        Err(timeout) => Ok(Err(timeout)),
    }
}
