//! Turns a course into files that read back as the same course.

use super::{ExampleFile, ExerciseFile, FORMAT, Files, MANIFEST, Manifest};
use crate::{
    course::{Course, Exercise},
    i18n::Lang,
};

pub fn write(course: &Course) -> Result<Files, toml::ser::Error> {
    let mut files = vec![(MANIFEST.to_owned(), toml::to_string(&Manifest { format: FORMAT, strict: false })?)];
    for (number, lesson) in (1..).zip(&course.lessons) {
        let folder = format!("{number:02}-{}", lesson.id);
        for lang in Lang::ALL {
            files.extend(lesson.text.exactly(lang).map(|text| (format!("{folder}/{}.md", lang.code()), text.clone())));
        }
        for (name, sample) in &lesson.examples {
            let description = ExampleFile { wording: sample.wording.clone(), files: sample.program.files.clone() };
            if description != ExampleFile::default() {
                let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
                files.push((format!("{folder}/examples/{stem}.toml"), toml::to_string(&description)?));
            }
            files.push((format!("{folder}/examples/{name}"), sample.program.source.clone()));
        }
        for (number, exercise) in (1..).zip(course.exercises.iter().filter(|exercise| exercise.lesson == lesson.id)) {
            let Exercise { id, kind, title, prompt, explanation, sample, .. } = exercise.clone();
            let (stem, program) = (format!("{folder}/{number:02}-{id}"), sample.program);
            let extension = if program.name.ends_with(".mjs") { "mjs" } else { "js" };
            let question = toml::Table::try_from(kind)?;
            let description =
                ExerciseFile { question, title, prompt, explanation, wording: sample.wording, files: program.files };
            files.extend([
                (format!("{stem}.toml"), toml::to_string(&description)?),
                (format!("{stem}.{extension}"), program.source),
            ]);
        }
    }
    Ok(files.into_iter().map(|(path, text)| (path, text.into_bytes())).collect())
}
