//! The exercise editor's fields, and the exercise that they make.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{lines, localized, wording};
use crate::{
    course::{Exercise, Kind, KindName, Sample, problems::Mistake},
    engine::{
        Program,
        teaching::{Analysis, StableRewrite},
    },
    error::{Invalid, Result},
    grading::kinds::split_at_slots,
    i18n::Lang,
    ids::{ExerciseId, LessonId},
    playground::Repair,
    sandbox::{Sandbox, Workload, jobs::Stabilize},
    text,
};

/// Stands for a slot's empty choice, since a blank line could be a slip.
const NOTHING: &str = "∅";

/// The fields of every kind are kept, so that trying another kind loses nothing.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExerciseFields {
    pub source: String,
    pub is_module: bool,
    pub kind: KindName,
    /// Blank for none.
    pub lesson: String,
    /// Whether it goes in the public course. A new exercise does not, until its author says so.
    pub public: bool,
    pub title_ru: String,
    pub title_uk: String,
    pub prompt_ru: String,
    pub prompt_uk: String,
    pub explanation_ru: String,
    pub explanation_uk: String,
    pub wording_ru: String,
    pub wording_uk: String,
    pub file_name: Vec<String>,
    pub file_text: Vec<String>,
    pub decoys: String,
    pub pair_first: String,
    pub pair_second: String,
    pub timed_line: String,
    pub target: String,
    /// The choices of each slot, one on a line.
    pub slot: Vec<String>,
}

/// A change that the editor offers in one click.
pub enum ExerciseChange {
    Repair(Repair),
    /// Adds an empty data file with this name.
    AddFile(String),
    /// Takes the stable rewrite with this index.
    Stabilize(usize),
}

impl ExerciseFields {
    pub fn of(exercise: &Exercise) -> Self {
        let Exercise {
            title,
            prompt,
            explanation,
            sample,
            ..
        } = exercise.clone();
        let mut fields = Self {
            is_module: sample.is_named_as_module(),
            kind: exercise.kind.name(),
            lesson: exercise.lesson.as_deref().unwrap_or_default().to_owned(),
            public: !exercise.private,
            title_ru: title.ru.unwrap_or_default(),
            title_uk: title.uk.unwrap_or_default(),
            prompt_ru: prompt.ru.unwrap_or_default(),
            prompt_uk: prompt.uk.unwrap_or_default(),
            explanation_ru: explanation.ru.unwrap_or_default(),
            explanation_uk: explanation.uk.unwrap_or_default(),
            wording_ru: sample.wording.side(Lang::Ru).join("\n"),
            wording_uk: sample.wording.side(Lang::Uk).join("\n"),
            file_name: sample.program.files.keys().cloned().collect(),
            file_text: sample.program.files.into_values().collect(),
            source: sample.program.source,
            ..Self::default()
        };
        fields.fill_in_kind(exercise.kind.clone());
        fields
    }

    fn fill_in_kind(&mut self, kind: Kind) {
        match kind {
            Kind::Order { decoys } => self.decoys = decoys.join("\n"),
            Kind::Race {
                pair: Some([first, second]),
            } => {
                self.pair_first = first;
                self.pair_second = second;
            }
            Kind::Timing { line } => self.timed_line = line,
            Kind::Fix { target, slots } => {
                self.target = target.join("\n");
                self.slot = slots.iter().map(|choices| slot_field(choices)).collect();
            }
            Kind::Type {} | Kind::Race { pair: None } | Kind::Select {} | Kind::Queues {} => {}
        }
    }

    /// The fields for a program's file, titled with its name in the author's language.
    pub fn of_file(name: &str, bytes: &[u8], lang: Lang) -> Result<Self, Invalid> {
        let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
        let is_module = match ending.to_lowercase().as_str() {
            "js" | "cjs" => false,
            "mjs" => true,
            _ => {
                return Err(Invalid::NotAProgram {
                    name: name.to_owned(),
                });
            }
        };
        if bytes.len() > Program::MAX_SOURCE_BYTES {
            return Err(Invalid::ProgramTooLarge {
                name: name.to_owned(),
            });
        }
        let mut fields = Self {
            source: text::decode(bytes),
            is_module,
            ..Self::default()
        };
        match lang {
            Lang::Ru => fields.title_ru = stem.to_owned(),
            Lang::Uk => fields.title_uk = stem.to_owned(),
        }
        Ok(fields)
    }

    pub async fn apply(&mut self, sandbox: &Sandbox, change: ExerciseChange) -> Result<()> {
        match change {
            ExerciseChange::Repair(repair) => self.source = repair.apply(&self.source),
            ExerciseChange::AddFile(name) => {
                self.file_text.resize(self.file_name.len(), String::new());
                self.file_name.push(name);
                self.file_text.push(String::new());
            }
            ExerciseChange::Stabilize(index) => {
                let rewrite = self.stable_rewrites(sandbox).await.into_iter().nth(index);
                self.source = rewrite.ok_or(Invalid::CannotStabilize)?.source;
            }
        }
        Ok(())
    }

    pub async fn stable_rewrites(&self, sandbox: &Sandbox) -> Vec<StableRewrite> {
        let Ok(sample) = self.sample() else {
            return Vec::new();
        };
        sandbox
            .run(Workload::Authoring, Stabilize(sample.program))
            .await
            .unwrap_or_default()
    }

    /// What each slot of the program starts with.
    pub fn slot_starts(&self) -> Vec<String> {
        let source = text::with_plain_line_ends(&self.source);
        split_at_slots(&source)
            .held
            .into_iter()
            .map(str::to_owned)
            .collect()
    }

    /// The name and the text of each data file that is not blank.
    pub fn files(&self) -> impl Iterator<Item = (&String, &String)> {
        let files = self.file_name.iter().zip(&self.file_text);
        files.filter(|(name, text)| !name.trim().is_empty() || !text.is_empty())
    }

    fn checked_files(&self) -> Result<BTreeMap<String, String>, Mistake> {
        let mut files = BTreeMap::new();
        for (name, content) in self.files() {
            let name = name.trim().trim_start_matches("./");
            let is_inside = !name.is_empty()
                && !name.starts_with('/')
                && !name.split('/').any(|part| part == "..");
            if !is_inside || files.contains_key(name) {
                return Err(Mistake::FileName {
                    subject: name.to_owned(),
                });
            }
            files.insert(name.to_owned(), text::with_plain_line_ends(content));
        }
        Ok(files)
    }

    pub(super) fn sample(&self) -> Result<Sample, Mistake> {
        if self.source.trim().is_empty() {
            return Err(Mistake::NoProgram);
        }
        Ok(Sample::new(
            &text::with_plain_line_ends(&self.source),
            self.is_module,
            self.checked_files()?,
            wording(&self.wording_ru, &self.wording_uk)?,
        ))
    }

    /// The exercise that the fields make of their sample. `analysis` is what its program does as
    /// it is written, if the engine can tell.
    pub(super) fn exercise(
        &self,
        id: ExerciseId,
        sample: Sample,
        analysis: Option<&Analysis>,
    ) -> Exercise {
        Exercise {
            id,
            lesson: (!self.lesson.is_empty()).then(|| LessonId::new(&self.lesson)),
            kind: self.kind(&sample, analysis),
            title: localized(&text::tidy(&self.title_ru), &text::tidy(&self.title_uk)),
            prompt: localized(&self.prompt_ru, &self.prompt_uk),
            explanation: localized(&self.explanation_ru, &self.explanation_uk),
            sample,
            private: !self.public,
        }
    }

    /// A line or a target that is left blank is taken from the program's first order.
    fn kind(&self, sample: &Sample, analysis: Option<&Analysis>) -> Kind {
        let typed_or_printed = |field: &str| {
            let typed = lines(field);
            match analysis.and_then(|analysis| analysis.orders().next()) {
                Some(order) if typed.is_empty() => order.graded().map(str::to_owned).collect(),
                _ => typed,
            }
        };
        match self.kind {
            KindName::Order => Kind::Order {
                decoys: lines(&self.decoys),
            },
            KindName::Type => Kind::Type {},
            KindName::Race => {
                let pair = [&self.pair_first, &self.pair_second].map(|line| line.trim().to_owned());
                Kind::Race {
                    pair: pair.iter().any(|line| !line.is_empty()).then_some(pair),
                }
            }
            KindName::Select => Kind::Select {},
            KindName::Queues => Kind::Queues {},
            KindName::Timing => Kind::Timing {
                line: typed_or_printed(&self.timed_line).pop().unwrap_or_default(),
            },
            KindName::Fix => Kind::Fix {
                target: typed_or_printed(&self.target),
                slots: self.slots(sample),
            },
        }
    }

    /// The choices of each slot, which always include the one that it starts with.
    fn slots(&self, sample: &Sample) -> Vec<Vec<String>> {
        let for_engine = |text: &str| sample.wording.for_engine(text);
        let choices = |(index, start): (usize, String)| {
            let mut choices = slot_choices(self.slot.get(index).map_or("", String::as_str));
            if !choices
                .iter()
                .any(|choice| for_engine(choice) == for_engine(&start))
            {
                choices.insert(0, start);
            }
            choices
        };
        self.slot_starts()
            .into_iter()
            .enumerate()
            .map(choices)
            .collect()
    }
}

fn slot_field(choices: &[String]) -> String {
    let shown = choices
        .iter()
        .map(|choice| if choice.is_empty() { NOTHING } else { choice });
    shown.collect::<Vec<_>>().join("\n")
}

fn slot_choices(field: &str) -> Vec<String> {
    let choice = |line: String| {
        if line.trim() == NOTHING {
            String::new()
        } else {
            line
        }
    };
    lines(field).into_iter().map(choice).collect()
}
