//! Titles, links and programs of the course.

use std::sync::Arc;

use serde::Serialize;

use crate::{
    course::{
        Exercise, KindName,
        catalog::{Catalog, LessonEntry},
    },
    engine::{ModuleKind, Program},
    i18n::{Lang, Locale, Localized},
    ids::{ExerciseId, LessonId},
    web::markup,
};

/// An author's text, with the language that it is really in.
#[derive(Serialize)]
pub struct Authored<T = String> {
    lang: Lang,
    pub text: T,
}

/// An author's Markdown, as HTML.
pub type Prose = Authored<Arc<str>>;

impl<T> Authored<T> {
    pub fn of<S>(source: &Localized<S>, lang: Lang, show: impl FnOnce(&S) -> T) -> Option<Self> {
        let (lang, source) = source.nearest(lang)?;
        Some(Self {
            lang,
            text: show(source),
        })
    }
}

pub fn prose(markdown: &Localized<String>, lang: Lang) -> Option<Prose> {
    Authored::of(markdown, lang, |text| markup::markdown(text))
}

/// An exercise's title. One that has none goes by its id.
pub fn title(exercise: &Exercise, lang: Lang) -> Authored {
    Authored::of(&exercise.title, lang, String::clone).unwrap_or_else(|| {
        let text = format!("{} {}", Locale::from(lang).text("untitled"), exercise.id);
        Authored { lang, text }
    })
}

#[derive(Serialize)]
pub struct LessonLink {
    id: LessonId,
    pub title: Authored,
}

impl LessonLink {
    pub fn of(entry: &LessonEntry, lang: Lang) -> Self {
        let id = entry.lesson.id.clone();
        let title = Authored::of(&entry.text, lang, |text| text.title.clone());
        Self {
            title: title.unwrap_or_else(|| Authored {
                lang,
                text: id.to_string(),
            }),
            id,
        }
    }
}

#[derive(Serialize)]
pub struct ExerciseLink {
    id: ExerciseId,
    kind: KindName,
    title: Authored,
    private: bool,
}

impl ExerciseLink {
    pub fn of(exercise: &Exercise, lang: Lang) -> Self {
        Self {
            id: exercise.id.clone(),
            kind: exercise.kind.name(),
            title: title(exercise, lang),
            private: exercise.private,
        }
    }

    /// The link to an exercise of the bank, if it has one with this id.
    pub fn find(catalog: &Catalog, id: &ExerciseId, lang: Lang) -> Option<Self> {
        Some(Self::of(&catalog.entry(id)?.revision.exercise, lang))
    }
}

/// An exercise's breadcrumb, title and prompt.
#[derive(Serialize)]
pub struct ExerciseHeading {
    #[serde(flatten)]
    link: ExerciseLink,
    lesson: Option<LessonLink>,
    /// Its place in that lesson, from 1.
    number: Option<usize>,
    of: Option<usize>,
    is_practice: bool,
    prompt: Option<Prose>,
}

impl ExerciseHeading {
    pub fn of(catalog: &Catalog, exercise: &Exercise, lang: Lang) -> Self {
        let lesson = catalog.lesson_of(exercise);
        let index = lesson.and_then(|entry| {
            entry
                .exercises
                .iter()
                .position(|other| other.exercise.id == exercise.id)
        });
        Self {
            link: ExerciseLink::of(exercise, lang),
            lesson: lesson.map(|entry| LessonLink::of(entry, lang)),
            number: index.map(|index| index + 1),
            of: lesson.map(|entry| entry.exercises.len()),
            is_practice: exercise.id.is_generated(),
            prompt: prose(&exercise.prompt, lang),
        }
    }
}

/// A program, highlighted.
#[derive(Serialize)]
pub struct Code {
    /// The HTML of each line.
    lines: Arc<[String]>,
    is_module: bool,
    files: Vec<DataFile>,
}

#[derive(Default, Serialize)]
pub struct DataFile {
    pub name: String,
    pub text: String,
}

impl Code {
    pub fn of(program: Program) -> Self {
        Self {
            lines: markup::highlight(&program.source),
            is_module: program.module == ModuleKind::Module,
            files: program
                .files
                .into_iter()
                .map(|(name, text)| DataFile { name, text })
                .collect(),
        }
    }
}
