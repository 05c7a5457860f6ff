//! The programs whose answers anyone can get from the open course, without signing in.

use std::{cell::OnceCell, collections::HashSet};

use super::{
    Exercise, Sample,
    catalog::{BankEntry, Catalog, LessonEntry},
};
use crate::{engine::ModuleKind, i18n::Lang};

/// What two copies of a program share, however each is spaced.
#[derive(PartialEq, Eq, Hash)]
struct Text {
    module: ModuleKind,
    without_spaces: String,
}

/// A copy may have been pasted from a page in either language.
fn texts(sample: &Sample) -> [Text; 2] {
    Lang::ALL.map(|lang| {
        let source = sample.wording.reword(&sample.program.source, lang);
        Text {
            module: sample.program.module,
            without_spaces: source.split_whitespace().collect(),
        }
    })
}

/// Where the open course shows a program.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    Exercise(&'a Exercise),
    Lesson(&'a LessonEntry),
}

/// Those of the public exercises, and of the lessons' examples.
pub struct PublicPrograms<'a> {
    pub catalog: &'a Catalog,
    /// Gathered when a private exercise is first asked about.
    texts: OnceCell<HashSet<Text>>,
}

impl<'a> PublicPrograms<'a> {
    pub fn of(catalog: &'a Catalog) -> Self {
        Self {
            catalog,
            texts: OnceCell::new(),
        }
    }

    /// Whether an exercise is public, or as good as public because its program is.
    pub fn include(&self, exercise: &Exercise) -> bool {
        let entry = self.catalog.entry(&exercise.id);
        if entry.is_some_and(BankEntry::is_public) {
            return true;
        }
        let public = self.texts.get_or_init(|| self.gather());
        texts(&exercise.sample)
            .iter()
            .any(|text| public.contains(text))
    }

    /// The first place that gives away a private exercise, because it has the same program.
    pub fn twin_of(&self, exercise: &Exercise) -> Option<Place<'a>> {
        if !exercise.private {
            return None;
        }
        let own = texts(&exercise.sample);
        self.samples()
            .find(|(_, sample)| texts(sample).iter().any(|text| own.contains(text)))
            .map(|(place, _)| place)
    }

    fn gather(&self) -> HashSet<Text> {
        self.samples()
            .flat_map(|(_, sample)| texts(sample))
            .collect()
    }

    fn samples(&self) -> impl Iterator<Item = (Place<'a>, &'a Sample)> {
        let of_exercises = self.catalog.public_exercises().map(|revision| {
            let exercise = &revision.exercise;
            (Place::Exercise(exercise), &exercise.sample)
        });
        let examples = self.catalog.lessons.iter().flat_map(|entry| {
            let samples = entry.lesson.examples.values();
            samples.map(move |sample| (Place::Lesson(entry), sample))
        });
        of_exercises.chain(examples)
    }
}
