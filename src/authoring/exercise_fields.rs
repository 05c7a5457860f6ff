use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{lines, localized, wording};
use crate::{
    course::{Exercise, Kind, Sample, problems::Flaw},
    engine::teaching::{Analysis, Extras},
    grading::kinds::split_at_slots,
    i18n::Lang,
    sandbox::{Failure, Sandbox, Workload, jobs::Analyze},
    text,
};

/// Stands for a slot's empty choice, since a blank line could be a slip.
const NOTHING: &str = "∅";

/// The fields of every kind are kept, so that trying another kind loses nothing.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ExerciseFields {
    pub source: String,
    pub is_module: bool,
    pub kind: String,
    pub lesson: String,
    pub private: bool,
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
            kind: exercise.kind.name().to_owned(),
            lesson: exercise.lesson.clone().unwrap_or_default(),
            private: exercise.private,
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
        match exercise.kind.clone() {
            Kind::Order { decoys } => fields.decoys = decoys.join("\n"),
            Kind::Race {
                pair: Some([first, second]),
            } => (fields.pair_first, fields.pair_second) = (first, second),
            Kind::Timing { line } => fields.timed_line = line,
            Kind::Fix { target, slots } => {
                let shown = |choices: &Vec<String>| {
                    choices
                        .iter()
                        .map(|choice| if choice.is_empty() { NOTHING } else { choice })
                        .collect::<Vec<_>>()
                        .join("\n")
                };
                (fields.target, fields.slot) =
                    (target.join("\n"), slots.iter().map(shown).collect());
            }
            Kind::Type {} | Kind::Race { pair: None } | Kind::Select {} | Kind::Queues {} => {}
        }
        fields
    }

    /// What each slot of the program starts with.
    pub fn slot_starts(&self) -> Vec<String> {
        split_at_slots(&text::with_plain_line_ends(&self.source))
            .1
            .into_iter()
            .map(str::to_owned)
            .collect()
    }

    fn files(&self) -> Result<BTreeMap<String, String>, Flaw> {
        let mut files = BTreeMap::new();
        for (name, content) in self
            .file_name
            .iter()
            .zip(&self.file_text)
            .filter(|(name, content)| !name.trim().is_empty() || !content.is_empty())
        {
            let name = name.trim().trim_start_matches("./");
            let is_inside = !name.is_empty()
                && !name.starts_with('/')
                && !name.split('/').any(|part| part == "..");
            if !is_inside
                || files
                    .insert(name.to_owned(), text::with_plain_line_ends(content))
                    .is_some()
            {
                return Err(Flaw::about("file-name", name));
            }
        }
        Ok(files)
    }

    pub fn sample(&self) -> Result<Sample, Flaw> {
        if self.source.trim().is_empty() {
            return Err(Flaw::new("no-program"));
        }
        Ok(Sample::new(
            &text::with_plain_line_ends(&self.source),
            self.is_module,
            self.files()?,
            wording(&self.wording_ru, &self.wording_uk)?,
        ))
    }

    /// A line or a target that is left blank is taken from the program's first order.
    fn kind(&self, sample: &Sample, analysis: Option<&Analysis>) -> Kind {
        let printed = || {
            analysis
                .iter()
                .flat_map(|analysis| analysis.orders().take(1))
                .flat_map(|order| order.graded().map(str::to_owned))
        };
        let choices = |(index, start): (usize, String)| {
            let typed = lines(self.slot.get(index).map_or("", String::as_str));
            let mut choices: Vec<String> = typed
                .into_iter()
                .map(|choice| {
                    if choice.trim() == NOTHING {
                        String::new()
                    } else {
                        choice
                    }
                })
                .collect();
            if !choices.iter().any(|choice| {
                sample.wording.for_engine(choice) == sample.wording.for_engine(&start)
            }) {
                choices.insert(0, start);
            }
            choices
        };
        let pair = [&self.pair_first, &self.pair_second].map(|line| line.trim().to_owned());
        match self.kind.as_str() {
            "type" => Kind::Type {},
            "race" => Kind::Race {
                pair: pair.iter().any(|line| !line.is_empty()).then_some(pair),
            },
            "select" => Kind::Select {},
            "queues" => Kind::Queues {},
            "timing" => Kind::Timing {
                line: lines(&self.timed_line)
                    .pop()
                    .or_else(|| printed().last())
                    .unwrap_or_default(),
            },
            "fix" => Kind::Fix {
                target: Some(lines(&self.target))
                    .filter(|target| !target.is_empty())
                    .unwrap_or_else(|| printed().collect()),
                slots: self
                    .slot_starts()
                    .into_iter()
                    .enumerate()
                    .map(choices)
                    .collect(),
            },
            _ => Kind::Order {
                decoys: lines(&self.decoys),
            },
        }
    }

    /// The exercise that the fields make, and what its program does as it is written, if the engine can tell.
    pub async fn exercise(
        &self,
        sandbox: &Sandbox,
        id: &str,
    ) -> Result<Result<(Exercise, Option<Analysis>), Flaw>, Failure> {
        let sample = match self.sample() {
            Ok(sample) => sample,
            Err(flaw) => return Ok(Err(flaw)),
        };
        // Validation asks the same, so that the second time is answered from memory.
        let analysis = match sandbox
            .run(
                Workload::Authoring,
                Analyze(
                    sample.for_engine(),
                    Extras {
                        stability: true,
                        ..Extras::default()
                    },
                ),
            )
            .await
        {
            Ok(analysis) => Some(analysis),
            Err(Failure::Refused(_)) if self.kind == "fix" => None,
            Err(Failure::Refused(refusal)) => return Ok(Err(Flaw::Refused(refusal))),
            Err(failure) => return Err(failure),
        };
        let exercise = Exercise {
            id: id.to_owned(),
            lesson: Some(self.lesson.clone()).filter(|lesson| !lesson.is_empty()),
            kind: self.kind(&sample, analysis.as_ref()),
            title: localized(&text::tidy(&self.title_ru), &text::tidy(&self.title_uk)),
            prompt: localized(&self.prompt_ru, &self.prompt_uk),
            explanation: localized(&self.explanation_ru, &self.explanation_uk),
            sample,
            private: self.private,
        };
        Ok(Ok((exercise, analysis)))
    }
}
