//! The commands on course folders.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use clap::Args;

use super::{Data, emit};
use crate::{
    course::{
        Course,
        files::{self, Severity},
        store::Catalog,
        updating::{self, Changes},
    },
    database::Database,
    grading::validation,
    sandbox::Sandbox,
};

#[derive(Args)]
pub struct Validate {
    /// The folder with course.toml
    dir: PathBuf,
    /// Treat a missing language or an unstable program as an error
    #[arg(long)]
    strict: bool,
}

#[derive(Args)]
pub struct Transfer {
    /// The course folder
    dir: PathBuf,
    #[command(flatten)]
    data: Data,
}

fn block_on<T>(work: impl Future<Output = T>) -> T {
    actix_web::rt::System::new().block_on(work)
}

/// Prints every problem, and returns the course if none of them is an error.
fn checked(dir: &Path, strict: bool) -> Result<Option<Course>> {
    let mut reading =
        files::read(&files::from_folder(dir).map_err(|error| anyhow!("cannot read the course: {error}"))?);
    block_on(validation::check(&Sandbox::new()?, &mut reading));
    for problem in &mut reading.problems {
        if strict || reading.strict {
            problem.severity = Severity::Error;
        }
        problem.file = dir.join(&problem.file).display().to_string();
        emit(&problem.to_string());
    }
    let errors = reading.problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    emit(&format!("{}, errors: {errors}, warnings: {}", size(&reading.course), reading.problems.len() - errors));
    Ok((errors == 0).then_some(reading.course))
}

fn size(course: &Course) -> String {
    format!("lessons: {}, exercises: {}", course.lessons.len(), course.exercises.len())
}

pub fn validate(Validate { dir, strict }: &Validate) -> Result<u8> {
    Ok(u8::from(checked(dir, *strict)?.is_none()))
}

pub fn import(Transfer { dir, data }: &Transfer) -> Result<u8> {
    let course = checked(dir, false)?.ok_or_else(|| anyhow!("nothing was imported"))?;
    let Changes { added, changed, unchanged } =
        block_on(async { updating::import(&updating::open(&data.folder).await?, &course).await })?;
    emit(&format!("added: {added}, changed: {changed}, unchanged: {unchanged}"));
    if added + changed > 0 {
        emit("A server that is running shows them after its next start.");
    }
    Ok(0)
}

pub fn export(Transfer { dir, data }: &Transfer) -> Result<u8> {
    ensure!(Database::exists_in(&data.folder), "there is no database in {}", data.folder.display());
    let course =
        block_on(async { anyhow::Ok(Catalog::load(&updating::open(&data.folder).await?).await?.to_course()) })?;
    files::to_folder(&files::write(&course)?, dir)
        .map_err(|error| anyhow!("cannot write to {}: {error}", dir.display()))?;
    emit(&size(&course));
    Ok(0)
}
