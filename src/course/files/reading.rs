//! Turns a course's files into a course, and finds what is wrong with them.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

use super::{ExampleFile, ExerciseFile, FORMAT, Files, MANIFEST, Manifest};
use crate::{
    course::{
        Course, Exercise, Kind, Lesson, LessonText, Sample, Wording,
        problems::{Flaw, Location, Mistake, Problem, Severity},
    },
    i18n::{Lang, Localized},
    ids::{ExerciseId, LessonId},
};

/// The keys of a description that belong to its kind of question.
const KIND_KEYS: [&str; 6] = ["decoys", "pair", "line", "slots", "target", "kind"];

/// Something in a course that has a location.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    /// A lesson's folder.
    Lesson(LessonId),
    /// The program of a lesson's example with this name.
    Example(LessonId, String),
    /// An exercise's program.
    Exercise(ExerciseId),
    /// The keys of an exercise's kind, in its description.
    KindOf(ExerciseId),
}

/// A course as it was read, with what is wrong with it.
#[derive(Default)]
pub struct Reading {
    pub course: Course,
    pub problems: Vec<Problem>,
    /// Whether the course asks for its warnings to count as errors.
    pub strict: bool,
    pub locations: BTreeMap<Item, Location>,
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
            Mistake::UnknownFormat { subject: format },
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
    fn report(&mut self, severity: Severity, location: Location, flaw: Flaw) {
        self.reading.problems.push(Problem {
            severity,
            location,
            flaw,
        });
    }

    fn error(&mut self, location: Location, flaw: impl Into<Flaw>) {
        self.report(Severity::Error, location, flaw.into());
    }

    fn warn(&mut self, location: Location, mistake: Mistake) {
        self.report(Severity::Warning, location, mistake.into());
    }

    fn text(&self, path: &str) -> Option<String> {
        self.files.get(path).map(|bytes| crate::text::decode(bytes))
    }

    fn line_in(&self, path: &str, is_it: impl Fn(&str) -> bool) -> Location {
        let line = self
            .text(path)
            .and_then(|text| text.lines().position(is_it));
        Location {
            file: path.to_owned(),
            line: line.map(|index| index as u32 + 1),
        }
    }

    /// The line of the first of these keys that a description has.
    fn key_in(&self, path: &str, keys: &[&str]) -> Location {
        let starts = |line: &str, key: &str| {
            line.trim_start_matches([' ', '['])
                .strip_prefix(key)
                .is_some_and(|rest| rest.starts_with([' ', '=', '.', ']']))
        };
        keys.iter()
            .map(|key| self.line_in(path, |line| starts(line, key)))
            .find(|location| location.line.is_some())
            .unwrap_or(Location::whole(path))
    }

    fn toml<T: DeserializeOwned>(&mut self, path: &str) -> Option<T> {
        let Some(text) = self.text(path) else {
            self.error(Location::whole(path), Mistake::MissingFile);
            return None;
        };
        let report = |error: toml::de::Error| {
            let line = error
                .span()
                .map(|span| text[..span.start].matches('\n').count() as u32 + 1);
            self.error(
                Location {
                    file: path.to_owned(),
                    line,
                },
                Mistake::Toml {
                    subject: error.message().to_owned(),
                },
            );
        };
        toml::from_str(&text).map_err(report).ok()
    }

    /// Checks an item's id, and notes where it is.
    fn register(&mut self, item: Item, id: &str, file: &str) {
        if id.is_empty()
            || !id
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
        {
            self.error(
                Location::whole(file),
                Mistake::IdCharacters {
                    subject: id.to_owned(),
                },
            );
        }
        if self
            .reading
            .locations
            .insert(item, Location::whole(file))
            .is_some()
        {
            self.error(
                Location::whole(file),
                Mistake::IdTwice {
                    subject: id.to_owned(),
                },
            );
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
                    Location::whole(&format!("{prefix}{name}")),
                    Mistake::StrayFile,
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

    fn example(&mut self, lesson: &LessonId, name: &str, path: &str) -> Option<Sample> {
        let description = format!("{}.toml", program_stem(path)?);
        let ExampleFile { wording, files } = if self.files.contains_key(&description) {
            self.toml(&description)?
        } else {
            ExampleFile::default()
        };
        let item = Item::Example(lesson.clone(), name.to_owned());
        self.reading.locations.insert(item, Location::whole(path));
        self.sample(path, wording, files)
    }

    fn lesson(&mut self, folder: &str) {
        let id = LessonId::new(split_number(folder).1);
        self.register(Item::Lesson(id.clone()), &id, folder);
        let text = Localized::from_fn(|lang| self.text(&text_file(folder, lang)));
        if text.is_empty() {
            return self.error(Location::whole(folder), Mistake::NoLessonText);
        }
        self.check_languages(&text, Location::whole(folder));

        let prefix = format!("{folder}/examples/");
        let names = self.programs_in(&prefix, &[]);
        let mut examples = BTreeMap::new();
        for name in &names {
            if let Some(sample) = self.example(&id, name, &format!("{prefix}{name}")) {
                examples.insert(name.to_string(), sample);
            }
        }
        self.check_markdown(folder, &text, &names);

        let prefix = format!("{folder}/");
        for name in self.programs_in(&prefix, &["ru.md", "uk.md"]) {
            self.exercise(&prefix, Some(&id), name);
        }
        self.reading
            .course
            .lessons
            .push(Lesson { id, text, examples });
    }

    fn check_languages(&mut self, text: &Localized<String>, location: Location) {
        if let Some(lang) = text.lacking() {
            self.warn(
                location,
                Mistake::OneLanguage {
                    subject: lang.code().to_owned(),
                },
            );
        }
    }

    fn check_markdown(&mut self, folder: &str, text: &Localized<String>, examples: &[&str]) {
        let mut section_ids: Vec<Vec<String>> = Vec::new();
        for lang in Lang::ALL {
            let Some(markdown) = text.exactly(lang) else {
                continue;
            };
            let parsed = LessonText::parse(markdown);
            for (flaw, words) in parsed.flaws(|name| examples.contains(&name)) {
                self.error(
                    self.line_in(&text_file(folder, lang), |line| line.contains(&words)),
                    flaw,
                );
            }
            section_ids.push(
                parsed
                    .sections
                    .into_iter()
                    .map(|section| section.id)
                    .collect(),
            );
        }
        if section_ids.first() != section_ids.last() {
            self.warn(Location::whole(folder), Mistake::SectionIds);
        }
    }

    /// The kind of question that a description's own keys make.
    fn kind(&mut self, description: &str, mut keys: toml::Table) -> Option<Kind> {
        keys.entry("kind").or_insert("order".into());
        let error: toml::de::Error = match keys.try_into() {
            Ok(kind) => return Some(kind),
            Err(error) => error,
        };
        // The parser's message has no line, but it quotes the key that it stopped at.
        let quoted = error.message().split('`').nth(1).unwrap_or_default();
        let suspects = if error.message().contains("unknown variant") {
            vec!["kind"]
        } else {
            [&[quoted], &KIND_KEYS[..]].concat()
        };
        let mistake = Mistake::Toml {
            subject: error.message().to_owned(),
        };
        self.error(self.key_in(description, &suspects), mistake);
        None
    }

    /// Adds an exercise to the course. Returns `None` if a problem has been reported instead.
    fn exercise(&mut self, prefix: &str, lesson: Option<&LessonId>, name: &str) -> Option<()> {
        let stem = program_stem(name)?;
        let id = ExerciseId::new(split_number(stem).1);
        let path = format!("{prefix}{name}");
        let description = format!("{prefix}{stem}.toml");
        self.register(Item::Exercise(id.clone()), &id, &path);

        let file: ExerciseFile = self.toml(&description)?;
        let kind = self.kind(&description, file.question)?;
        let kind_location = self.key_in(&description, &KIND_KEYS);
        self.reading
            .locations
            .insert(Item::KindOf(id.clone()), kind_location);
        for (key, text) in [
            ("title", &file.title),
            ("prompt", &file.prompt),
            ("explanation", &file.explanation),
        ] {
            if text.lacking().is_some() {
                self.check_languages(text, self.key_in(&description, &[key]));
            }
        }
        let sample = self.sample(&path, file.wording, file.files)?;
        self.reading.course.exercises.push(Exercise {
            id,
            lesson: lesson.cloned(),
            kind,
            title: file.title,
            prompt: file.prompt,
            explanation: file.explanation,
            sample,
            private: file.private,
        });
        Some(())
    }
}

fn text_file(folder: &str, lang: Lang) -> String {
    format!("{folder}/{}.md", lang.code())
}
