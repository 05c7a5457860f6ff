//! What the engine makes of a draft's fields: shown as they are typed, and checked before publishing.

use std::sync::Arc;

use super::{
    ExerciseFields, LessonFields,
    drafts::{Fields, Item},
};
use crate::{
    course::{
        Exercise, KindName, Lesson,
        problems::{Flaw, Severity},
    },
    engine::{
        Refusal,
        teaching::{Analysis, Extras, StableRewrite},
    },
    error::{Invalid, Result},
    grading::{
        Key, KeyedExercise, QuestionContent,
        validation::{self, Examination, Finding},
    },
    i18n::Lang,
    ids::{ExerciseId, LessonId},
    sandbox::{Failure, Sandbox, Workload, jobs::Analyze},
};

#[derive(Default)]
pub struct ExercisePreview {
    /// `None` if the fields make no exercise.
    pub exercise: Option<Exercise>,
    /// What the program does as it is written, if the engine can tell.
    pub analysis: Option<Analysis>,
    /// What a learner would be asked, if the exercise can be asked at all.
    pub question: Option<QuestionContent>,
    key: Option<Arc<Key>>,
    pub finding: Option<Finding>,
    /// Offered when the program is not stable.
    pub stable_rewrites: Vec<StableRewrite>,
}

pub struct LessonPreview {
    pub lesson: Lesson,
    pub findings: Vec<Finding>,
}

impl ExercisePreview {
    pub async fn of(sandbox: &Sandbox, fields: &ExerciseFields, id: &str, lang: Lang) -> Self {
        let examined = Self::examine(sandbox, fields, ExerciseId::new(id), lang).await;
        examined.unwrap_or_else(|failure| match failure {
            Failure::Refused(refusal) => Self::failed(Flaw::Refused(refusal)),
            Failure::Busy | Failure::Died(_) => Self::failed(Flaw::EngineBusy),
        })
    }

    fn failed(flaw: Flaw) -> Self {
        Self {
            finding: Some(Finding::error(flaw)),
            ..Self::default()
        }
    }

    async fn examine(
        sandbox: &Sandbox,
        fields: &ExerciseFields,
        id: ExerciseId,
        lang: Lang,
    ) -> Result<Self, Failure> {
        let sample = match fields.sample() {
            Ok(sample) => sample,
            Err(mistake) => return Ok(Self::failed(mistake.into())),
        };
        // For some kinds validation asks the same, so that the second time is answered from memory.
        let job = Analyze(
            sample.for_engine(),
            Extras {
                stability: true,
                ..Extras::default()
            },
        );
        let analysis = match sandbox.run(Workload::Authoring, job).await {
            Ok(analysis) => Some(analysis),
            // Other choices in its slots may run.
            Err(Failure::Refused(_)) if fields.kind == KindName::Fix => None,
            Err(failure) => return Err(failure),
        };
        let exercise = fields.exercise(id, sample, analysis.as_ref());
        let Examination { key, finding } = validation::examine(sandbox, &exercise).await?;
        let is_unstable = matches!(
            finding,
            Some(Finding {
                flaw: Flaw::Unstable,
                ..
            })
        );
        let question = match key.clone() {
            Some(key) if finding.is_none() || is_unstable => Some(
                KeyedExercise {
                    exercise: &exercise,
                    key,
                    lang,
                }
                .question(),
            ),
            _ => None,
        };
        let stable_rewrites = if is_unstable {
            fields.stable_rewrites(sandbox).await
        } else {
            Vec::new()
        };
        Ok(Self {
            exercise: Some(exercise),
            analysis,
            question,
            key,
            finding,
            stable_rewrites,
        })
    }

    pub fn refusal(&self) -> Option<&Refusal> {
        match &self.finding {
            Some(Finding {
                flaw: Flaw::Refused(refusal),
                ..
            }) => Some(refusal),
            _ => None,
        }
    }
}

impl LessonPreview {
    pub async fn of(sandbox: &Sandbox, fields: &LessonFields, id: &str) -> Self {
        let (lesson, flaws) = fields.lesson(LessonId::new(id));
        let mut findings: Vec<Finding> = flaws.into_iter().map(Finding::error).collect();
        for (name, sample) in &lesson.examples {
            let finding = match validation::examine_example(sandbox, sample).await {
                Ok(examination) => examination.finding,
                Err(_) => Some(Finding::error(Flaw::EngineBusy)),
            };
            if let Some(Finding { severity, flaw }) = finding {
                findings.push(Finding {
                    severity,
                    flaw: Flaw::InExample(name.clone(), flaw.into()),
                });
            }
        }
        Self { lesson, findings }
    }
}

fn are_only_warnings<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> bool {
    findings
        .into_iter()
        .all(|finding| finding.severity == Severity::Warning)
}

/// The item that these fields make, if nothing stands in the way of publishing it.
pub async fn validated(sandbox: &Sandbox, fields: &Fields, id: &str, lang: Lang) -> Result<Item> {
    let item = match fields {
        Fields::Exercise(fields) => {
            let ExercisePreview {
                exercise,
                key,
                finding,
                ..
            } = ExercisePreview::of(sandbox, fields, id, lang).await;
            match exercise.zip(key) {
                Some((exercise, key)) if are_only_warnings(&finding) => {
                    Some(Item::Exercise(exercise.into(), key))
                }
                _ => None,
            }
        }
        Fields::Lesson(fields) => {
            let LessonPreview { lesson, findings } = LessonPreview::of(sandbox, fields, id).await;
            are_only_warnings(&findings).then_some(Item::Lesson(lesson))
        }
    };
    Ok(item.ok_or(Invalid::CannotPublish)?)
}
