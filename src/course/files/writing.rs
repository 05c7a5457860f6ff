//! Turns a course into files that read back as the same course.

use super::{ExampleFile, ExerciseFile, FORMAT, Files, MANIFEST, Manifest};
use crate::{
    course::{Course, Exercise},
    i18n::Lang,
    ids::LessonId,
};

pub fn write(course: &Course) -> Result<Files, toml::ser::Error> {
    let mut files = vec![(
        MANIFEST.to_owned(),
        toml::to_string(&Manifest {
            format: FORMAT,
            strict: false,
        })?,
    )];
    for (number, lesson) in (1..).zip(&course.lessons) {
        let folder = format!("{number:02}-{}", lesson.id);
        for lang in Lang::ALL {
            files.extend(
                lesson
                    .text
                    .exactly(lang)
                    .map(|text| (format!("{folder}/{}.md", lang.code()), text.clone())),
            );
        }
        for (name, sample) in &lesson.examples {
            let description = ExampleFile {
                wording: sample.wording.clone(),
                files: sample.program.files.clone(),
            };
            if description != ExampleFile::default() {
                let stem = name
                    .rsplit_once('.')
                    .map_or(name.as_str(), |(stem, _)| stem);
                files.push((
                    format!("{folder}/examples/{stem}.toml"),
                    toml::to_string(&description)?,
                ));
            }
            files.push((
                format!("{folder}/examples/{name}"),
                sample.program.source.clone(),
            ));
        }
        files.extend(exercises_of(
            course,
            Some(&lesson.id),
            &format!("{folder}/"),
        )?);
    }
    files.extend(exercises_of(course, None, "")?);
    Ok(files
        .into_iter()
        .map(|(path, text)| (path, text.into_bytes()))
        .collect())
}

fn exercises_of(
    course: &Course,
    lesson: Option<&LessonId>,
    folder: &str,
) -> Result<Vec<(String, String)>, toml::ser::Error> {
    let mut files = Vec::new();
    for (number, exercise) in (1..).zip(
        course
            .exercises
            .iter()
            .filter(|exercise| exercise.lesson.as_ref() == lesson),
    ) {
        let Exercise {
            id,
            kind,
            title,
            prompt,
            explanation,
            sample,
            private,
            ..
        } = exercise.clone();
        let stem = format!("{folder}{number:02}-{id}");
        let extension = if sample.is_named_as_module() {
            "mjs"
        } else {
            "js"
        };
        let program = sample.program;
        let description = ExerciseFile {
            question: toml::Table::try_from(kind)?,
            private,
            title,
            prompt,
            explanation,
            wording: sample.wording,
            files: program.files,
        };
        files.extend([
            (format!("{stem}.toml"), toml::to_string(&description)?),
            (format!("{stem}.{extension}"), program.source),
        ]);
    }
    Ok(files)
}
