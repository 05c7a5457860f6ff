//! Turns a course's files into a course, and finds what is wrong with them.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

use super::{ExampleFile, ExerciseFile, FORMAT, Files, MANIFEST, Manifest};
use crate::{
    course::{
        Course, Exercise, Lesson, LessonText, Sample, Wording,
        problems::{Flaw, Problem, Severity},
    },
    i18n::{Lang, Localized},
};

#[derive(Clone)]
pub struct Place {
    pub file: String,
    pub line: Option<u32>,
}

impl Place {
    fn whole(file: &str) -> Self {
        Self {
            file: file.to_owned(),
            line: None,
        }
    }

    pub fn problem(&self, severity: Severity, flaw: Flaw) -> Problem {
        Problem {
            severity,
            file: self.file.clone(),
            line: self.line,
            flaw,
        }
    }
}

#[derive(Default)]
pub struct Reading {
    pub course: Course,
    pub problems: Vec<Problem>,
    /// The course asks for its warnings to count as errors.
    pub strict: bool,
    /// The program of each exercise, by its id, and of each example, by `lesson/name`. A lesson's folder is at `lesson/`.
    pub places: BTreeMap<String, Place>,
    /// Where each exercise's description has the keys of its kind.
    pub kind_places: BTreeMap<String, Place>,
}

impl Reading {
    pub fn errors(&self) -> usize {
        self.problems
            .iter()
            .filter(|problem| problem.severity == Severity::Error)
            .count()
    }
}

pub fn read(files: &Files) -> Reading {
    let mut reader = Reader {
        files,
        reading: Reading::default(),
    };
    match reader.toml::<Manifest>(MANIFEST) {
        Some(Manifest {
            format: FORMAT,
            strict,
        }) => {
            reader.reading.strict = strict;
            let mut folders: Vec<&str> = files
                .keys()
                .filter_map(|path| Some(path.split_once('/')?.0))
                .collect();
            folders.dedup();
            folders.sort_by_key(|folder| split_number(folder));
            folders.into_iter().for_each(|folder| reader.lesson(folder));
            for name in programs_among(
                files
                    .keys()
                    .map(String::as_str)
                    .filter(|path| !path.contains('/')),
            ) {
                reader.exercise("", None, name);
            }
        }
        Some(Manifest { format, .. }) => reader.error(
            reader.key_in(MANIFEST, &["format"]),
            Flaw::about("unknown-format", &format.to_string()),
        ),
        None => {}
    }
    reader.reading
}

/// `06-phases` is number 6 with the id `phases`.
fn split_number(name: &str) -> (u32, &str) {
    name.split_once('-')
        .and_then(|(number, id)| Some((number.parse().ok()?, id)))
        .unwrap_or((u32::MAX, name))
}

fn program_stem(name: &str) -> Option<&str> {
    name.strip_suffix(".js").or(name.strip_suffix(".mjs"))
}

fn programs_among<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut programs: Vec<&str> = names.filter(|name| program_stem(name).is_some()).collect();
    programs.sort_by_key(|name| split_number(name));
    programs
}

struct Reader<'a> {
    files: &'a Files,
    reading: Reading,
}

impl<'a> Reader<'a> {
    fn error(&mut self, place: Place, flaw: Flaw) {
        self.reading
            .problems
            .push(place.problem(Severity::Error, flaw));
    }

    fn warn(&mut self, place: Place, flaw: Flaw) {
        self.reading
            .problems
            .push(place.problem(Severity::Warning, flaw));
    }

    fn text(&self, path: &str) -> Option<String> {
        self.files.get(path).map(|bytes| crate::text::decode(bytes))
    }

    fn line_in(&self, path: &str, is_it: impl Fn(&str) -> bool) -> Place {
        let line = self
            .text(path)
            .and_then(|text| text.lines().position(is_it));
        Place {
            file: path.to_owned(),
            line: line.map(|index| index as u32 + 1),
        }
    }

    /// The line of the first of these keys that a description has.
    fn key_in(&self, path: &str, keys: &[&str]) -> Place {
        let starts = |line: &str, key: &str| {
            line.trim_start_matches([' ', '['])
                .strip_prefix(key)
                .is_some_and(|rest| rest.starts_with([' ', '=', '.', ']']))
        };
        keys.iter()
            .map(|key| self.line_in(path, |line| starts(line, key)))
            .find(|place| place.line.is_some())
            .unwrap_or(Place::whole(path))
    }

    fn toml<T: DeserializeOwned>(&mut self, path: &str) -> Option<T> {
        let Some(text) = self.text(path) else {
            self.error(Place::whole(path), Flaw::new("missing-file"));
            return None;
        };
        let report = |error: toml::de::Error| {
            let line = error
                .span()
                .map(|span| text[..span.start].matches('\n').count() as u32 + 1);
            self.error(
                Place {
                    file: path.to_owned(),
                    line,
                },
                Flaw::about("toml", error.message()),
            );
        };
        toml::from_str(&text).map_err(report).ok()
    }

    /// Notes where an item is. `key` is its key in `Reading::places`.
    fn register(&mut self, key: String, id: &str, file: &str) {
        if id.is_empty()
            || !id
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
        {
            self.error(Place::whole(file), Flaw::about("id-characters", id));
        }
        if self
            .reading
            .places
            .insert(key, Place::whole(file))
            .is_some()
        {
            self.error(Place::whole(file), Flaw::about("id-twice", id));
        }
    }

    /// The programs directly in a folder, in order. Any other file there must belong to one.
    fn programs_in(&mut self, prefix: &str, others: &[&str]) -> Vec<&'a str> {
        let inside = self
            .files
            .range(prefix.to_owned()..)
            .map_while(|(path, _)| path.strip_prefix(prefix));
        let names: Vec<&str> = inside
            .filter(|name| !name.starts_with("examples/"))
            .collect();
        for name in names
            .iter()
            .filter(|name| program_stem(name).is_none() && !others.contains(name))
        {
            let has_program = |stem| {
                ["js", "mjs"]
                    .iter()
                    .any(|ending| self.files.contains_key(&format!("{prefix}{stem}.{ending}")))
            };
            if !name.strip_suffix(".toml").is_some_and(has_program) {
                self.error(
                    Place::whole(&format!("{prefix}{name}")),
                    Flaw::new("stray-file"),
                );
            }
        }
        programs_among(names.into_iter())
    }

    fn sample(
        &self,
        path: &str,
        wording: Wording,
        files: BTreeMap<String, String>,
    ) -> Option<Sample> {
        Some(Sample::new(
            &self.text(path)?,
            path.ends_with(".mjs"),
            files,
            wording,
        ))
    }

    fn example(&mut self, lesson: &str, name: &str, path: String) -> Option<(String, Sample)> {
        let description = format!("{}.toml", program_stem(&path)?);
        let ExampleFile { wording, files } = if self.files.contains_key(&description) {
            self.toml(&description)?
        } else {
            ExampleFile::default()
        };
        self.reading
            .places
            .insert(format!("{lesson}/{name}"), Place::whole(&path));
        Some((name.to_owned(), self.sample(&path, wording, files)?))
    }

    fn lesson(&mut self, folder: &str) {
        let id = split_number(folder).1;
        self.register(format!("{id}/"), id, folder);
        let text_file = |lang: Lang| format!("{folder}/{}.md", lang.code());
        let text = Localized::from_fn(|lang| self.text(&text_file(lang)));
        if text.is_empty() {
            return self.error(Place::whole(folder), Flaw::new("no-lesson-text"));
        }
        if let Some(lang) = text.lacking() {
            self.warn(
                Place::whole(folder),
                Flaw::about("one-language", lang.code()),
            );
        }

        let prefix = format!("{folder}/examples/");
        let names = self.programs_in(&prefix, &[]);
        let examples = names
            .iter()
            .filter_map(|name| self.example(id, name, format!("{prefix}{name}")))
            .collect();
        let mut section_ids = Vec::new();
        for (lang, markdown) in Lang::ALL
            .into_iter()
            .filter_map(|lang| Some((lang, text.exactly(lang)?)))
        {
            let parsed = LessonText::parse(markdown);
            for (flaw, words) in parsed.flaws(|name| names.contains(&name)) {
                self.error(
                    self.line_in(&text_file(lang), |line| line.contains(&words)),
                    flaw,
                );
            }
            section_ids.push(
                parsed
                    .sections
                    .into_iter()
                    .map(|(id, _)| id)
                    .collect::<Vec<_>>(),
            );
        }
        if section_ids.first() != section_ids.last() {
            self.warn(Place::whole(folder), Flaw::new("section-ids"));
        }
        self.reading.course.lessons.push(Lesson {
            id: id.to_owned(),
            text,
            examples,
        });
        let prefix = format!("{folder}/");
        for name in self.programs_in(&prefix, &["ru.md", "uk.md"]) {
            self.exercise(&prefix, Some(id), name);
        }
    }

    fn exercise(&mut self, prefix: &str, lesson: Option<&str>, name: &str) -> Option<()> {
        let stem = program_stem(name)?;
        let (id, path, description) = (
            split_number(stem).1,
            format!("{prefix}{name}"),
            format!("{prefix}{stem}.toml"),
        );
        self.register(id.to_owned(), id, &path);
        let ExerciseFile {
            private,
            title,
            prompt,
            explanation,
            wording,
            files,
            mut question,
        } = self.toml(&description)?;
        question.entry("kind").or_insert("order".into());
        let own_keys = ["decoys", "pair", "line", "slots", "kind"];
        let report = |error: toml::de::Error| {
            let named = error.message().split('`').nth(1).unwrap_or_default();
            let keys = if error.message().contains("variant") {
                vec!["kind"]
            } else {
                [&[named], &own_keys[..]].concat()
            };
            self.error(
                self.key_in(&description, &keys),
                Flaw::about("toml", error.message()),
            );
        };
        let kind = question.try_into().map_err(report).ok()?;
        self.reading
            .kind_places
            .insert(id.to_owned(), self.key_in(&description, &own_keys));
        for (key, text) in [
            ("title", &title),
            ("prompt", &prompt),
            ("explanation", &explanation),
        ] {
            if let Some(lang) = text.lacking() {
                self.warn(
                    self.key_in(&description, &[key]),
                    Flaw::about("one-language", lang.code()),
                );
            }
        }
        let (sample, lesson) = (
            self.sample(&path, wording, files)?,
            lesson.map(str::to_owned),
        );
        self.reading.course.exercises.push(Exercise {
            id: id.to_owned(),
            lesson,
            kind,
            title,
            prompt,
            explanation,
            sample,
            private,
        });
        Some(())
    }
}
