//! The lesson editor's fields, and the lesson that they make.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{localized, wording};
use crate::{
    course::{
        Lesson, LessonText, Sample,
        problems::{Flaw, Mistake},
    },
    i18n::Lang,
    ids::LessonId,
    text,
};

/// The fields as a form sends them: each `example_` list has a value for every example.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LessonFields {
    pub text_ru: String,
    pub text_uk: String,
    example_name: Vec<String>,
    example_source: Vec<String>,
    example_wording_ru: Vec<String>,
    example_wording_uk: Vec<String>,
    example_files: Vec<String>,
}

/// The fields of one example.
#[derive(Default, Serialize)]
pub struct ExampleFields {
    name: String,
    source: String,
    wording_ru: String,
    wording_uk: String,
    /// Its data files as JSON. The editor only carries them along; they are set in course files.
    files: String,
}

/// The name of a program without its ending, if it is a valid name for an example.
fn stem_of(name: &str) -> Option<&str> {
    let stem = name.strip_suffix(".js").or(name.strip_suffix(".mjs"))?;
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    (!stem.is_empty() && stem.chars().all(is_allowed)).then_some(stem)
}

impl ExampleFields {
    fn sample(&self, others: &BTreeMap<String, Sample>) -> Result<Sample, Mistake> {
        let name = self.name.trim();
        let is_taken = others.keys().any(|other| stem_of(other) == stem_of(name));
        if stem_of(name).is_none() || is_taken {
            return Err(Mistake::ExampleName {
                subject: name.to_owned(),
            });
        }
        Ok(Sample::new(
            &text::with_plain_line_ends(&self.source),
            name.ends_with(".mjs"),
            serde_json::from_str(&self.files).unwrap_or_default(),
            wording(&self.wording_ru, &self.wording_uk)?,
        ))
    }
}

impl LessonFields {
    pub fn of(lesson: &Lesson) -> Self {
        let mut fields = Self {
            text_ru: lesson.text.ru.clone().unwrap_or_default(),
            text_uk: lesson.text.uk.clone().unwrap_or_default(),
            ..Self::default()
        };
        for (name, Sample { program, wording }) in &lesson.examples {
            fields.example_name.push(name.clone());
            fields.example_source.push(program.source.clone());
            fields
                .example_wording_ru
                .push(wording.side(Lang::Ru).join("\n"));
            fields
                .example_wording_uk
                .push(wording.side(Lang::Uk).join("\n"));
            fields
                .example_files
                .push(serde_json::to_string(&program.files).expect("plain data"));
        }
        fields
    }

    /// The examples whose program is not blank.
    pub fn examples(&self) -> impl Iterator<Item = ExampleFields> {
        let example = |index: usize| {
            let value = |list: &[String]| list.get(index).cloned().unwrap_or_default();
            ExampleFields {
                name: value(&self.example_name),
                source: value(&self.example_source),
                wording_ru: value(&self.example_wording_ru),
                wording_uk: value(&self.example_wording_uk),
                files: value(&self.example_files),
            }
        };
        (0..self.example_source.len())
            .map(example)
            .filter(|example| !example.source.trim().is_empty())
    }

    /// The lesson as far as it can be made, and what is wrong with it.
    pub(super) fn lesson(&self, id: LessonId) -> (Lesson, Vec<Flaw>) {
        let mut examples = BTreeMap::new();
        let mut flaws = Vec::new();
        for example in self.examples() {
            match example.sample(&examples) {
                Ok(sample) => {
                    examples.insert(example.name.trim().to_owned(), sample);
                }
                Err(mistake) => flaws.push(mistake.into()),
            }
        }
        let text = localized(&self.text_ru, &self.text_uk);
        if text.is_empty() {
            flaws.push(Mistake::NoLessonText.into());
        }
        for markdown in text.ru.iter().chain(&text.uk) {
            let found = LessonText::parse(markdown).flaws(|name| examples.contains_key(name));
            flaws.extend(found.into_iter().map(|(flaw, _)| flaw));
        }
        (Lesson { id, text, examples }, flaws)
    }
}
