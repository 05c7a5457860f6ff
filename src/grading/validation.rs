//! Checks that a program can be graded, alike in both languages.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use super::{Key, KeyedExercise, keys, kinds};
use crate::{
    course::{
        Exercise, Sample,
        files::{Item, Reading},
        problems::{Flaw, Location, Mistake, Problem, Severity},
    },
    engine::teaching::{Analysis, Extras},
    i18n::Lang,
    ids::ExerciseId,
    sandbox::{Failure, Sandbox, Workload, jobs::Analyze},
};

/// The key that each exercise of a course was checked with.
pub type ValidatedKeys = HashMap<ExerciseId, Arc<Key>>;

/// What the engine made of a program.
pub struct Examination {
    /// Present unless the program itself cannot be graded.
    pub key: Option<Arc<Key>>,
    pub finding: Option<Finding>,
}

pub struct Finding {
    pub severity: Severity,
    pub flaw: Flaw,
}

impl Finding {
    pub fn error(flaw: impl Into<Flaw>) -> Self {
        Self {
            severity: Severity::Error,
            flaw: flaw.into(),
        }
    }
}

impl Examination {
    pub fn failed(flaw: Flaw) -> Self {
        Self {
            key: None,
            finding: Some(Finding::error(flaw)),
        }
    }

    fn of_stability(key: Arc<Key>, severity: Severity) -> Self {
        let is_stable = key.analyses().all(|analysis| analysis.stable == Some(true));
        let finding = (!is_stable).then_some(Finding {
            severity,
            flaw: Flaw::Unstable,
        });
        Self {
            key: Some(key),
            finding,
        }
    }

    /// Whether the program is fine, and its question does not fit it.
    fn blames_the_question(&self) -> bool {
        self.key.is_some()
            && matches!(
                self.finding,
                Some(Finding {
                    flaw: Flaw::Mistake(_),
                    ..
                })
            )
    }

    fn into_problem(self, location: &Location) -> Option<Problem> {
        let Finding { severity, mut flaw } = self.finding?;
        let mut location = location.clone();
        if let Flaw::Refused(refusal) = &mut flaw {
            location.line = refusal.line.take();
        }
        Some(Problem {
            severity,
            location,
            flaw,
        })
    }
}

/// Adds the first problem of each program to those that reading the files found.
/// It calls `step` after each program.
pub async fn check(
    sandbox: &Sandbox,
    reading: &mut Reading,
    step: impl Fn(),
) -> Result<ValidatedKeys, Failure> {
    for lesson in &reading.course.lessons {
        for (name, sample) in &lesson.examples {
            let examination = examine_example(sandbox, sample).await?;
            let item = Item::Example(lesson.id.clone(), name.clone());
            reading
                .problems
                .extend(examination.into_problem(&reading.locations[&item]));
            step();
        }
    }
    let mut keys = ValidatedKeys::new();
    for exercise in &reading.course.exercises {
        let examination = examine(sandbox, exercise).await?;
        if let Some(key) = &examination.key {
            keys.insert(exercise.id.clone(), key.clone());
        }
        let item = if examination.blames_the_question() {
            Item::KindOf(exercise.id.clone())
        } else {
            Item::Exercise(exercise.id.clone())
        };
        reading
            .problems
            .extend(examination.into_problem(&reading.locations[&item]));
        step();
    }
    if reading.strict {
        for problem in &mut reading.problems {
            problem.severity = Severity::Error;
        }
    }
    Ok(keys)
}

pub async fn examine_example(sandbox: &Sandbox, sample: &Sample) -> Result<Examination, Failure> {
    let candidates = std::slice::from_ref(sample);
    Ok(
        match derive(sandbox, candidates, Extras::default()).await? {
            Ok(key) => Examination::of_stability(Arc::new(key), Severity::Warning),
            Err(flaw) => Examination::failed(flaw),
        },
    )
}

pub async fn examine(sandbox: &Sandbox, exercise: &Exercise) -> Result<Examination, Failure> {
    let kind = kinds::of(exercise);
    let derived = match kind.candidates(&exercise.sample) {
        Ok(candidates) => derive(sandbox, &candidates, keys::extras_for(exercise)).await?,
        Err(mistake) => Err(mistake.into()),
    };
    let key = match derived {
        Ok(key) => Arc::new(key.with_options_for(exercise)),
        Err(flaw) => return Ok(Examination::failed(flaw)),
    };
    let keyed = KeyedExercise {
        exercise,
        key: key.clone(),
        lang: Lang::Uk,
    };
    if let Some(mistake) = kind.mistake(&keyed) {
        return Ok(Examination {
            key: Some(key),
            finding: Some(Finding::error(mistake)),
        });
    }
    let severity = if exercise.kind.name().needs_stability() {
        Severity::Error
    } else {
        Severity::Warning
    };
    Ok(Examination::of_stability(key, severity))
}

/// A key that holds in both languages. The outer error is the machine's, and the inner the author's.
async fn derive(
    sandbox: &Sandbox,
    candidates: &[Sample],
    extras: Extras,
) -> Result<Result<Key, Flaw>, Failure> {
    if let Some(phrase) = candidates
        .first()
        .and_then(|sample| sample.wording.ambiguous_phrase())
    {
        return Ok(Err(Mistake::AmbiguousPhrase {
            subject: phrase.to_owned(),
        }
        .into()));
    }
    let extras = Extras {
        stability: true,
        ..extras
    };
    let derived = async {
        let key = Key::derive(sandbox, Workload::Authoring, candidates, &extras).await?;
        for (index, candidate) in candidates.iter().enumerate() {
            if let Ok(analysis) = key.candidate(index)
                && let Some(flaw) = flaw_of(sandbox, candidate, analysis).await?
            {
                return Ok(Err(flaw));
            }
        }
        Ok(Ok(key))
    };
    match derived.await {
        Err(Failure::Refused(refusal)) => Ok(Err(Flaw::Refused(refusal))),
        other => other,
    }
}

/// What keeps one analysis from being a key: a partial list, or wording that changes the output.
async fn flaw_of(
    sandbox: &Sandbox,
    sample: &Sample,
    analysis: &Analysis,
) -> Result<Option<Flaw>, Failure> {
    if let Some(reason) = analysis.cut_short {
        return Ok(Some(Flaw::TooManyOrders(reason)));
    }
    if sample.wording.is_empty() {
        return Ok(None);
    }
    for lang in Lang::ALL {
        let job = Analyze(sample.in_language(lang), Extras::default());
        let reworded = sandbox.run_steadily(Workload::Authoring, job).await?;
        if let Some(mistake) = wording_mistake(sample, analysis, &reworded, lang) {
            return Ok(Some(mistake.into()));
        }
    }
    Ok(None)
}

/// The reworded program must print the reworded lines, and those must lead back to the engine's.
fn wording_mistake(
    sample: &Sample,
    analysis: &Analysis,
    reworded: &Analysis,
    lang: Lang,
) -> Option<Mistake> {
    let wording = &sample.wording;
    let printed: BTreeSet<Vec<String>> = reworded
        .orders()
        .map(|order| order.output.clone())
        .collect();
    let expected: BTreeSet<Vec<String>> = analysis
        .orders()
        .map(|order| wording.reword_all(&order.output, lang))
        .collect();
    let leads_back = |lines: &Vec<String>| {
        let for_engine = wording.all_for_engine(lines);
        analysis.orders().any(|order| order.output == for_engine)
    };
    if printed == expected && printed.iter().all(leads_back) {
        return None;
    }
    let is_unexpected = |line: &&String| !expected.iter().flatten().any(|other| other == *line);
    let mut lines = printed.iter().flatten();
    let example = lines.clone().find(is_unexpected).or(lines.next());
    Some(Mistake::WordingChangesOutput {
        subject: example.cloned().unwrap_or_default(),
    })
}
