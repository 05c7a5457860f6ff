use std::path::PathBuf;

use clap::Args;

use super::emit;
use crate::{
    course::files::{self, Severity},
    grading::validation,
    sandbox::Sandbox,
};

#[derive(Args)]
pub struct Options {
    /// The folder with course.toml
    dir: PathBuf,
    /// Treat a missing language or an unstable program as an error
    #[arg(long)]
    strict: bool,
}

pub fn run(Options { dir, strict }: &Options) -> anyhow::Result<u8> {
    let files = files::from_folder(dir).map_err(|error| anyhow::anyhow!("cannot read the course: {error}"))?;
    let mut reading = files::read(&files);
    let strict = *strict || reading.strict;
    actix_web::rt::System::new().block_on(validation::check(&Sandbox::new()?, &mut reading));
    for problem in &mut reading.problems {
        if strict {
            problem.severity = Severity::Error;
        }
        problem.file = dir.join(&problem.file).display().to_string();
        emit(&problem.to_string());
    }
    let errors = reading.problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    let (lessons, exercises) = (reading.course.lessons.len(), reading.course.exercises.len());
    emit(&format!(
        "lessons: {lessons}, exercises: {exercises}, errors: {errors}, warnings: {}",
        reading.problems.len() - errors
    ));
    Ok(u8::from(errors > 0))
}
