//! The commands on course folders.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::Args;

use super::{Data, block_on, emit, progress_bar};
use crate::{
    course::{
        Course,
        catalog::Catalog,
        files,
        updating::{self, Changes},
    },
    grading::{
        importing,
        validation::{self, ValidatedKeys},
    },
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

/// Prints every problem, and returns the course with its keys if none of them is an error.
fn checked(dir: &Path, strict: bool) -> Result<Option<(Course, ValidatedKeys)>> {
    let mut reading = files::read(
        &files::from_folder(dir).map_err(|error| anyhow!("cannot read the course: {error}"))?,
    );
    reading.strict |= strict;
    let examples: usize = reading
        .course
        .lessons
        .iter()
        .map(|lesson| lesson.examples.len())
        .sum();
    let bar = progress_bar(
        "Checking programs",
        Some(examples + reading.course.exercises.len()),
    );
    let keys = block_on(validation::check(&Sandbox::new()?, &mut reading, || {
        bar.inc(1)
    }))?;
    drop(bar);
    for problem in &mut reading.problems {
        problem.location.file = dir.join(&problem.location.file).display().to_string();
        emit(&problem.to_string());
    }
    let errors = reading.errors();
    emit(&format!(
        "{}, errors: {errors}, warnings: {}",
        size(&reading.course),
        reading.problems.len() - errors
    ));
    Ok((errors == 0).then_some((reading.course, keys)))
}

fn size(course: &Course) -> String {
    format!(
        "lessons: {}, exercises: {}",
        course.lessons.len(),
        course.exercises.len()
    )
}

pub fn validate(Validate { dir, strict }: &Validate) -> Result<u8> {
    Ok(u8::from(checked(dir, *strict)?.is_none()))
}

pub fn import(Transfer { dir, data }: &Transfer) -> Result<u8> {
    let (course, keys) = checked(dir, false)?.ok_or_else(|| anyhow!("nothing was imported"))?;
    let Changes {
        added,
        changed,
        unchanged,
    } = block_on(async {
        let database = updating::open(&data.folder).await?;
        anyhow::Ok(importing::import(&database, &course, &keys, None).await?)
    })?;
    emit(&format!(
        "added: {added}, changed: {changed}, unchanged: {unchanged}"
    ));
    Ok(0)
}

pub fn export(Transfer { dir, data }: &Transfer) -> Result<u8> {
    let course = block_on(async {
        anyhow::Ok(
            Catalog::load(&updating::open(data.existing()?).await?)
                .await?
                .to_course(),
        )
    })?;
    files::to_folder(&files::write(&course)?, dir)
        .map_err(|error| anyhow!("cannot write to {}: {error}", dir.display()))?;
    emit(&size(&course));
    Ok(0)
}
