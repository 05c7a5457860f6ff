//! Checks that every program of a course can be graded, alike in both languages.

use std::collections::BTreeSet;

use super::{
    Key,
    kinds::{self, Context},
};
use crate::{
    course::{
        Exercise, Sample,
        files::{Problem, Reading, Severity},
    },
    engine::{
        Refusal,
        teaching::{Analysis, Extras},
    },
    i18n::{Lang, Locale},
    sandbox::{Failure, Sandbox, jobs::Analyze},
};

const UNSTABLE: &str = "the orders change when the timing bounds are halved or doubled; \
                        make delays that should race differ by 2 ms at most, and others by 100 ms or more";

struct Finding(Severity, Option<u32>, String);

fn error(message: String) -> Finding {
    Finding(Severity::Error, None, message)
}

impl From<Failure> for Finding {
    fn from(failure: Failure) -> Self {
        let Failure::Refused(refusal) = failure else { return error(failure.to_string()) };
        Self(Severity::Error, refusal.line, Locale::En.refusal(&Refusal { line: None, ..refusal }).to_string())
    }
}

/// Adds the first problem of each program to those that reading the files found.
pub async fn check(sandbox: &Sandbox, reading: &mut Reading) {
    let Reading { course, problems, program_files, .. } = reading;
    let mut report = |name: &str, finding: Result<(), Finding>| {
        let file = program_files.get(name).cloned().unwrap_or_default();
        problems.extend(finding.err().map(|Finding(severity, line, message)| Problem {
            severity,
            file,
            line,
            message,
        }));
    };
    for lesson in &course.lessons {
        for (name, sample) in &lesson.examples {
            let checked = derive(sandbox, std::slice::from_ref(sample), Extras::default()).await;
            report(&format!("{}/{name}", lesson.id), checked.and_then(|key| check_stability(&key)));
        }
    }
    for exercise in &course.exercises {
        report(&exercise.id, check_exercise(sandbox, exercise).await);
    }
}

async fn check_exercise(sandbox: &Sandbox, exercise: &Exercise) -> Result<(), Finding> {
    let kind = kinds::of(exercise);
    let key = derive(sandbox, &kind.variants(&exercise.sample).map_err(error)?, kind.extras(&exercise.sample.wording))
        .await?;
    kind.problem(&Context { exercise, key: &key, lang: Lang::Uk })
        .map_or_else(|| check_stability(&key), |problem| Err(error(problem)))
}

fn check_stability(key: &Key) -> Result<(), Finding> {
    let stable = key.analyses().all(|analysis| analysis.stable == Some(true));
    if stable { Ok(()) } else { Err(Finding(Severity::Warning, None, UNSTABLE.to_owned())) }
}

async fn derive(sandbox: &Sandbox, variants: &[Sample], extras: Extras) -> Result<Key, Finding> {
    let key = Key::derive(sandbox, variants, &Extras { stability: true, ..extras }).await?;
    for (index, variant) in variants.iter().enumerate() {
        let Ok(analysis) = key.variant(index) else { continue };
        if let Some(reason) = analysis.cut_short {
            return Err(error(Locale::En.cut_short(reason).to_string()));
        }
        for lang in Lang::ALL.into_iter().filter(|_| !variant.wording.is_empty()) {
            check_wording(sandbox, variant, analysis, lang).await?;
        }
    }
    Ok(key)
}

/// The reworded program must print the reworded lines, and those must lead back to the engine's.
async fn check_wording(sandbox: &Sandbox, sample: &Sample, analysis: &Analysis, lang: Lang) -> Result<(), Finding> {
    let own = sandbox.run(Analyze(sample.in_language(lang), Extras::default())).await?;
    let printed: BTreeSet<Vec<String>> = own.orders().map(|order| order.output.clone()).collect();
    let expected: BTreeSet<Vec<String>> =
        analysis.orders().map(|order| sample.wording.reword_all(&order.output, lang)).collect();
    let reversible =
        printed.iter().all(|lines| analysis.orders().any(|order| order.output == sample.wording.all_for_engine(lines)));
    if printed == expected && reversible {
        return Ok(());
    }
    let lines = |orders: &BTreeSet<Vec<String>>| orders.iter().flatten().cloned().collect::<BTreeSet<String>>();
    let example = lines(&printed)
        .difference(&lines(&expected))
        .next()
        .map(|line| format!(", such as `{line}`"))
        .unwrap_or_default();
    Err(error(format!("in `{}` the program prints lines that `wording` does not account for{example}", lang.code())))
}
