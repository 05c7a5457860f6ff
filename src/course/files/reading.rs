//! Turns a course's files into a course, and finds what is wrong with them.

use std::{collections::BTreeMap, fmt};

use serde::de::DeserializeOwned;

use super::{ExampleFile, ExerciseFile, FORMAT, Files, MANIFEST, Manifest};
use crate::{
    course::{Block, Course, Exercise, Lesson, LessonText, Sample, Wording},
    engine::Program,
    i18n::{Lang, Localized},
};

const DIAGRAMS: [&str; 2] = ["phases", "drain"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Debug)]
pub struct Problem {
    pub severity: Severity,
    pub file: String,
    pub line: Option<u32>,
    pub message: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        write!(formatter, "{}{line}: {severity}: {}", self.file, self.message)
    }
}

#[derive(Default)]
pub struct Reading {
    pub course: Course,
    pub problems: Vec<Problem>,
    /// The course asks for its warnings to count as errors.
    pub strict: bool,
    /// The program file of each exercise, by its id, and of each example, by `lesson/name`.
    pub program_files: BTreeMap<String, String>,
}

pub fn read(files: &Files) -> Reading {
    let mut reader = Reader { files, reading: Reading::default() };
    match reader.toml::<Manifest>(MANIFEST) {
        Some(Manifest { format: FORMAT, strict }) => {
            reader.reading.strict = strict;
            let mut folders: Vec<&str> = files.keys().filter_map(|path| Some(path.split_once('/')?.0)).collect();
            folders.dedup();
            folders.sort_by_key(|folder| split_number(folder));
            folders.into_iter().for_each(|folder| reader.lesson(folder));
        }
        Some(Manifest { format, .. }) => {
            reader.error(MANIFEST, format!("format {format} is unknown; this loopquiz reads format {FORMAT}"))
        }
        None => {}
    }
    reader.reading
}

/// `06-phases` is number 6 with the id `phases`.
fn split_number(name: &str) -> (u32, &str) {
    name.split_once('-').and_then(|(number, id)| Some((number.parse().ok()?, id))).unwrap_or((u32::MAX, name))
}

fn program_stem(name: &str) -> Option<&str> {
    name.strip_suffix(".js").or(name.strip_suffix(".mjs"))
}

struct Reader<'a> {
    files: &'a Files,
    reading: Reading,
}

impl<'a> Reader<'a> {
    fn report(&mut self, severity: Severity, file: &str, line: Option<u32>, message: String) {
        self.reading.problems.push(Problem { severity, file: file.to_owned(), line, message });
    }

    fn error(&mut self, file: &str, message: String) {
        self.report(Severity::Error, file, None, message);
    }

    fn text(&mut self, path: &str) -> Option<String> {
        let decoded = self.files.get(path).map(|bytes| crate::text::decode(bytes));
        let problem = match decoded {
            Some(Ok(text)) => return Some(text),
            Some(Err(error)) => error.to_string(),
            None => "the file is missing".to_owned(),
        };
        self.error(path, problem);
        None
    }

    fn toml<T: DeserializeOwned>(&mut self, path: &str) -> Option<T> {
        let text = self.text(path)?;
        let error = match toml::from_str(&text) {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        let line = error.span().map(|span| text[..span.start].matches('\n').count() as u32 + 1);
        self.report(Severity::Error, path, line, error.message().to_owned());
        None
    }

    fn check_id(&mut self, file: &str, id: &str, taken: bool) {
        if id.is_empty() || !id.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-') {
            self.error(file, format!("the id `{id}` may have only a-z, 0-9 and -"));
        } else if taken {
            self.error(file, format!("the id `{id}` is used twice"));
        }
    }

    fn check_languages<T>(&mut self, file: &str, what: &str, text: &Localized<T>) {
        if let Some(lang) = text.lacking() {
            self.report(Severity::Warning, file, None, format!("{what} has no `{}` version", lang.code()));
        }
    }

    /// The programs directly in a folder, in order. Any other file there must belong to one.
    fn programs_in(&mut self, folder: &str, others: &[&str]) -> Vec<&'a str> {
        let prefix = format!("{folder}/");
        let names: Vec<&str> = self
            .files
            .keys()
            .filter_map(|path| path.strip_prefix(&prefix))
            .filter(|name| !name.starts_with("examples/"))
            .collect();
        let (mut programs, rest): (Vec<&str>, Vec<&str>) =
            names.into_iter().partition(|name| program_stem(name).is_some());
        for name in rest {
            let described = name
                .strip_suffix(".toml")
                .is_some_and(|stem| programs.iter().any(|program| program_stem(program) == Some(stem)));
            if !described && !others.contains(&name) {
                self.error(
                    &format!("{prefix}{name}"),
                    "this is no lesson text, program, or description of a program beside it".to_owned(),
                );
            }
        }
        programs.sort_by_key(|name| split_number(name));
        programs
    }

    fn sample(&mut self, path: &str, wording: Wording, files: BTreeMap<String, String>) -> Option<Sample> {
        if let Some(phrase) = wording.ambiguous_phrase() {
            self.error(path, format!("in `wording`, the phrase `{phrase}` is empty or belongs to two pairs"));
        }
        // The file's own name could give the answer away.
        let name = if path.ends_with(".mjs") { "main.mjs" } else { "main.js" };
        Some(Sample { program: Program { files, ..Program::new(name, &self.text(path)?) }, wording })
    }

    fn lesson(&mut self, folder: &str) {
        let id = split_number(folder).1;
        self.check_id(folder, id, self.reading.course.lessons.iter().any(|lesson| lesson.id == id));
        let text_file = |lang: Lang| format!("{folder}/{}.md", lang.code());
        let text = Localized::from_fn(|lang| {
            self.files.contains_key(&text_file(lang)).then(|| self.text(&text_file(lang)))?
        });
        if text.is_empty() {
            return self.error(folder, "a lesson needs ru.md or uk.md".to_owned());
        }
        self.check_languages(folder, "the lesson", &text);

        let mut examples = BTreeMap::new();
        for name in self.programs_in(&format!("{folder}/examples"), &[]) {
            let path = format!("{folder}/examples/{name}");
            let description = format!("{}.toml", program_stem(&path).unwrap_or_default());
            let file = if self.files.contains_key(&description) {
                self.toml(&description)
            } else {
                Some(ExampleFile::default())
            };
            examples
                .extend(file.and_then(|file| Some((name.to_owned(), self.sample(&path, file.wording, file.files)?))));
            self.reading.program_files.insert(format!("{id}/{name}"), path);
        }
        let mut section_ids = Vec::new();
        for (lang, markdown) in Lang::ALL.into_iter().filter_map(|lang| Some((lang, text.exactly(lang)?))) {
            let parsed = LessonText::parse(markdown);
            self.check_text(&text_file(lang), folder, &parsed);
            section_ids.push(parsed.sections.into_iter().map(|(id, _)| id).collect::<Vec<_>>());
        }
        if section_ids.first() != section_ids.last() {
            self.report(Severity::Warning, folder, None, "ru.md and uk.md have different section ids".to_owned());
        }
        self.reading.course.lessons.push(Lesson { id: id.to_owned(), text, examples });
        for name in self.programs_in(folder, &["ru.md", "uk.md"]) {
            self.exercise(folder, id, name);
        }
    }

    fn check_text(&mut self, file: &str, folder: &str, text: &LessonText) {
        if text.title.is_empty() {
            self.error(file, "a lesson opens with `# Title`".to_owned());
        }
        for block in &text.blocks {
            match block {
                Block::Example(name)
                    if program_stem(name).is_none()
                        || !self.files.contains_key(&format!("{folder}/examples/{name}")) =>
                {
                    self.error(file, format!("there is no program examples/{name}"));
                }
                Block::Diagram(name) if !DIAGRAMS.contains(&name.as_str()) => {
                    self.error(file, format!("there is no diagram `{name}`; there are {}", DIAGRAMS.join(" and ")));
                }
                _ => {}
            }
        }
    }

    fn exercise(&mut self, folder: &str, lesson: &str, name: &str) -> Option<()> {
        let stem = program_stem(name)?;
        let (id, path, description) =
            (split_number(stem).1, format!("{folder}/{name}"), format!("{folder}/{stem}.toml"));
        self.check_id(&path, id, self.reading.program_files.contains_key(id));
        self.reading.program_files.insert(id.to_owned(), path.clone());
        let ExerciseFile { title, prompt, explanation, wording, files, mut question } = self.toml(&description)?;
        question.entry("kind").or_insert("order".into());
        let kind = question
            .try_into()
            .map_err(|error: toml::de::Error| self.error(&description, error.message().to_owned()))
            .ok()?;
        if title.is_empty() {
            self.error(&description, "`title` needs `ru` or `uk`".to_owned());
        }
        for (what, text) in [("`title`", &title), ("`prompt`", &prompt), ("`explanation`", &explanation)] {
            self.check_languages(&description, what, text);
        }
        let sample = self.sample(&path, wording, files)?;
        let exercise =
            Exercise { id: id.to_owned(), lesson: lesson.to_owned(), kind, title, prompt, explanation, sample };
        self.reading.course.exercises.push(exercise);
        Some(())
    }
}
