//! An answer key: what the engine derived about an exercise.

use crate::{
    course::{Exercise, Sample},
    engine::{
        Refusal,
        teaching::{Analysis, Extras},
    },
    grading::kinds,
    sandbox::{Failure, Sandbox, Workload, jobs::Analyze},
};

/// An analysis of each candidate program of an exercise. At least one was not refused.
///
/// Most kinds have one candidate. A `fix` has one for each way to fill its slots.
pub struct Key {
    pub(super) candidates: Vec<Result<Analysis, Refusal>>,
    /// The orders that a `select` offers. Answers are indexes into these, so they never change.
    pub(super) options: Vec<Vec<String>>,
}

impl Key {
    /// Analyses the candidates. An exercise's key then needs `with_options_for`.
    pub async fn derive(
        sandbox: &Sandbox,
        workload: Workload,
        samples: &[Sample],
        extras: &Extras,
    ) -> Result<Self, Failure> {
        let mut candidates = Vec::new();
        for sample in samples {
            let job = Analyze(sample.for_engine(), extras.clone());
            match sandbox.run_steadily(workload, job).await {
                Ok(analysis) => candidates.push(Ok(analysis)),
                Err(Failure::Refused(refusal)) => candidates.push(Err(refusal)),
                Err(failure) => return Err(failure),
            }
        }
        if candidates.iter().all(Result::is_err)
            && let Some(Err(refusal)) = candidates.first()
        {
            return Err(Failure::Refused(refusal.clone()));
        }
        Ok(Self {
            candidates,
            options: Vec::new(),
        })
    }

    /// Chooses the options that the exercise will offer.
    pub fn with_options_for(self, exercise: &Exercise) -> Self {
        let options = kinds::of(exercise).choose_options(exercise, self.main());
        Self { options, ..self }
    }

    /// The analysis, for the kinds that have one candidate.
    pub fn main(&self) -> &Analysis {
        self.analyses()
            .next()
            .expect("`derive` makes no key without an analysis")
    }

    pub fn candidate(&self, index: usize) -> Result<&Analysis, &Refusal> {
        self.candidates[index].as_ref()
    }

    pub fn analyses(&self) -> impl Iterator<Item = &Analysis> {
        self.candidates.iter().flatten()
    }

    pub fn options(&self) -> &[Vec<String>] {
        &self.options
    }

    pub fn candidate_count(&self) -> usize {
        self.candidates.len()
    }

    /// Fills its refused candidates from an earlier key of the same engine, which had more time.
    pub(super) fn or_analyses_of(mut self, earlier: &Self) -> Self {
        for (own, other) in self.candidates.iter_mut().zip(&earlier.candidates) {
            if own.is_err() {
                own.clone_from(other);
            }
        }
        self
    }

    /// Whether a search was cut short, so that the key would reject right answers.
    pub(super) fn is_partial(&self) -> bool {
        self.analyses().any(|analysis| analysis.cut_short.is_some())
    }

    /// Whether a candidate was refused for what a slow moment can look like.
    pub(super) fn has_timed_out_candidate(&self) -> bool {
        self.candidates
            .iter()
            .any(|candidate| candidate.as_ref().is_err_and(Refusal::may_be_for_time))
    }
}
