//! The programs whose answers anyone can get from the open course, without signing in.

use std::{cell::OnceCell, collections::HashSet};

use super::{
    Exercise, Sample,
    catalog::{BankEntry, Catalog},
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

    fn gather(&self) -> HashSet<Text> {
        let exercises = self.catalog.public_exercises();
        let of_exercises = exercises.map(|revision| &revision.exercise.sample);
        let lessons = self.catalog.lessons.iter();
        let examples = lessons.flat_map(|entry| entry.lesson.examples.values());
        of_exercises.chain(examples).flat_map(texts).collect()
    }
}
