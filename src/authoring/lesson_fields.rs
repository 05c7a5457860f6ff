use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{localized, wording};
use crate::{
    course::{Lesson, LessonText, Sample, problems::Flaw},
    i18n::Lang,
    text,
};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LessonFields {
    pub text_ru: String,
    pub text_uk: String,
    pub example_name: Vec<String>,
    pub example_source: Vec<String>,
    pub example_wording_ru: Vec<String>,
    pub example_wording_uk: Vec<String>,
    /// As JSON. The editor only carries them along; they are set in course files.
    pub example_files: Vec<String>,
}

fn is_example_name(name: &str) -> bool {
    let stem = name.strip_suffix(".js").or(name.strip_suffix(".mjs"));
    stem.is_some_and(|stem| {
        !stem.is_empty()
            && stem
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter))
    })
}

impl LessonFields {
    pub fn of(lesson: &Lesson) -> Self {
        let each =
            |field: &dyn Fn(&Sample) -> String| lesson.examples.values().map(field).collect();
        Self {
            text_ru: lesson.text.ru.clone().unwrap_or_default(),
            text_uk: lesson.text.uk.clone().unwrap_or_default(),
            example_name: lesson.examples.keys().cloned().collect(),
            example_source: each(&|sample| sample.program.source.clone()),
            example_files: each(&|sample| serde_json::json!(sample.program.files).to_string()),
            example_wording_ru: each(&|sample| sample.wording.side(Lang::Ru).join("\n")),
            example_wording_uk: each(&|sample| sample.wording.side(Lang::Uk).join("\n")),
        }
    }

    /// The name, the source, the two sides of the wording and the files of each example that is not blank.
    pub fn examples(&self) -> impl Iterator<Item = [&str; 5]> {
        let columns = [
            &self.example_name,
            &self.example_source,
            &self.example_wording_ru,
            &self.example_wording_uk,
            &self.example_files,
        ];
        let row = move |index| columns.map(|column| column.get(index).map_or("", String::as_str));
        (0..self.example_source.len())
            .map(row)
            .filter(|[_, source, ..]| !source.trim().is_empty())
    }

    /// The lesson as far as it can be made, and what is wrong with it.
    pub fn lesson(&self, id: &str) -> (Lesson, Vec<Flaw>) {
        let (mut examples, mut flaws) = (BTreeMap::<String, Sample>::new(), Vec::new());
        for [name, source, ru, uk, files] in self.examples() {
            let name = name.trim();
            let files = serde_json::from_str(files).unwrap_or_default();
            let is_taken = examples
                .keys()
                .any(|other| other.split('.').next() == name.split('.').next());
            match wording(ru, uk) {
                _ if is_taken || !is_example_name(name) => {
                    flaws.push(Flaw::about("example-name", name))
                }
                Ok(wording) => drop(examples.insert(
                    name.to_owned(),
                    Sample::new(
                        &text::with_plain_line_ends(source),
                        name.ends_with(".mjs"),
                        files,
                        wording,
                    ),
                )),
                Err(flaw) => flaws.push(flaw),
            }
        }
        let text = localized(&self.text_ru, &self.text_uk);
        flaws.extend(text.is_empty().then(|| Flaw::new("no-lesson-text")));
        for markdown in text.ru.iter().chain(&text.uk) {
            flaws.extend(
                LessonText::parse(markdown)
                    .flaws(|name| examples.contains_key(name))
                    .into_iter()
                    .map(|(flaw, _)| flaw),
            );
        }
        (
            Lesson {
                id: id.to_owned(),
                text,
                examples,
            },
            flaws,
        )
    }
}
