//! Checks that a program can be graded, alike in both languages.

use std::collections::BTreeSet;

use super::{
    Key,
    kinds::{self, Context},
};
use crate::{
    course::{
        Exercise, Sample,
        files::Reading,
        problems::{Flaw, Problem, Severity},
    },
    engine::{
        Refusal,
        teaching::{Analysis, Extras},
    },
    i18n::Lang,
    sandbox::{Failure, Sandbox, Workload, jobs::Analyze},
};

/// What the engine made of a program. It has a key unless the program itself cannot be graded.
pub struct Examination {
    pub key: Option<Key>,
    pub finding: Option<(Severity, Flaw)>,
}

impl Examination {
    pub fn failed(flaw: Flaw) -> Self {
        Self {
            key: None,
            finding: Some((Severity::Error, flaw)),
        }
    }

    fn of_stability(key: Key, severity: Severity) -> Self {
        let stable = key.analyses().all(|analysis| analysis.stable == Some(true));
        Self {
            key: Some(key),
            finding: (!stable).then_some((severity, Flaw::Unstable)),
        }
    }

    pub fn passed(&self) -> bool {
        !matches!(self.finding, Some((Severity::Error, _)))
    }
}

/// Adds the first problem of each program to those that reading the files found, and calls `step` after each.
pub async fn check(
    sandbox: &Sandbox,
    reading: &mut Reading,
    step: impl Fn(),
) -> Result<(), Failure> {
    let Reading {
        course,
        problems,
        places,
        kind_places,
        strict,
    } = reading;
    let mut report = |name: &str, Examination { key, finding }| {
        step();
        let Some((severity, flaw)) = finding else {
            return;
        };
        problems.push(match flaw {
            Flaw::Refused(refusal) => {
                let line = refusal.line;
                Problem {
                    line,
                    ..places[name].problem(
                        severity,
                        Flaw::Refused(Refusal {
                            line: None,
                            ..refusal
                        }),
                    )
                }
            }
            Flaw::Stated(_) if key.is_some() => kind_places
                .get(name)
                .unwrap_or(&places[name])
                .problem(severity, flaw),
            _ => places[name].problem(severity, flaw),
        });
    };
    for lesson in &course.lessons {
        for (name, sample) in &lesson.examples {
            report(
                &format!("{}/{name}", lesson.id),
                examine_example(sandbox, sample).await?,
            );
        }
    }
    for exercise in &course.exercises {
        report(&exercise.id, examine(sandbox, exercise).await?);
    }
    problems
        .iter_mut()
        .filter(|_| *strict)
        .for_each(|problem| problem.severity = Severity::Error);
    Ok(())
}

pub async fn examine_example(sandbox: &Sandbox, sample: &Sample) -> Result<Examination, Failure> {
    let derived = derive(sandbox, std::slice::from_ref(sample), Extras::default()).await?;
    Ok(derived.map_or_else(Examination::failed, |key| {
        Examination::of_stability(key, Severity::Warning)
    }))
}

pub async fn examine(sandbox: &Sandbox, exercise: &Exercise) -> Result<Examination, Failure> {
    let kind = kinds::of(exercise);
    let derived = match kind.variants(&exercise.sample) {
        Ok(variants) => derive(sandbox, &variants, kind.extras(&exercise.sample.wording)).await?,
        Err(flaw) => Err(flaw),
    };
    Ok(derived.map_or_else(Examination::failed, |key| {
        match kind.flaw(&Context {
            exercise,
            key: &key,
            lang: Lang::Uk,
        }) {
            Some(flaw) => Examination {
                key: Some(key),
                finding: Some((Severity::Error, flaw)),
            },
            None => Examination::of_stability(
                key,
                if exercise.kind.needs_stability() {
                    Severity::Error
                } else {
                    Severity::Warning
                },
            ),
        }
    }))
}

/// The outer error is the machine's, and the inner one the author's.
async fn derive(
    sandbox: &Sandbox,
    variants: &[Sample],
    extras: Extras,
) -> Result<Result<Key, Flaw>, Failure> {
    if let Some(phrase) = variants
        .first()
        .and_then(|sample| sample.wording.ambiguous_phrase())
    {
        return Ok(Err(Flaw::about("ambiguous-phrase", phrase)));
    }
    let derived = async {
        let key = Key::derive(
            sandbox,
            Workload::Authoring,
            variants,
            &Extras {
                stability: true,
                ..extras
            },
        )
        .await?;
        for (index, variant) in variants.iter().enumerate() {
            let Ok(analysis) = key.variant(index) else {
                continue;
            };
            if let Some(reason) = analysis.cut_short {
                return Ok(Err(Flaw::TooManyOrders(reason)));
            }
            for lang in Lang::ALL
                .into_iter()
                .filter(|_| !variant.wording.is_empty())
            {
                let own = sandbox
                    .run(
                        Workload::Authoring,
                        Analyze(variant.in_language(lang), Extras::default()),
                    )
                    .await?;
                if let Some(flaw) = wording_flaw(variant, analysis, &own, lang) {
                    return Ok(Err(flaw));
                }
            }
        }
        Ok(Ok(key))
    };
    match derived.await {
        Err(Failure::Refused(refusal)) => Ok(Err(Flaw::Refused(refusal))),
        other => other,
    }
}

/// The reworded program must print the reworded lines, and those must lead back to the engine's.
fn wording_flaw(
    sample: &Sample,
    analysis: &Analysis,
    reworded: &Analysis,
    lang: Lang,
) -> Option<Flaw> {
    let printed: BTreeSet<Vec<String>> = reworded
        .orders()
        .map(|order| order.output.clone())
        .collect();
    let expected: BTreeSet<Vec<String>> = analysis
        .orders()
        .map(|order| sample.wording.reword_all(&order.output, lang))
        .collect();
    let reversible = printed.iter().all(|lines| {
        analysis
            .orders()
            .any(|order| order.output == sample.wording.all_for_engine(lines))
    });
    if printed == expected && reversible {
        return None;
    }
    let lines = || printed.iter().flatten();
    let example = lines()
        .find(|line| !expected.iter().flatten().any(|other| other == *line))
        .or(lines().next());
    Some(Flaw::about(
        "wording-changes-output",
        example.map_or("", String::as_str),
    ))
}
