//! Judges responses against answer keys, explains wrong ones, and keeps them as attempts.

pub mod attempts;
mod keys;
pub mod kinds;
mod response;
mod scope;
mod tally;
pub mod validation;
mod verdict;

use std::sync::Arc;

pub use keys::Key;
pub use kinds::{KeyedExercise, QuestionContent, Solution};
pub use response::{MAX_ANSWER_LINES, Response};
pub use scope::Scope;
pub use tally::{Group, tally};
pub use verdict::{Feedback, Verdict, percent};

use self::{keys::Keys, kinds::Judgement};
use crate::{
    course::{Exercise, Revision},
    database::Database,
    engine::{Answer, teaching::Statement},
    error::Result,
    i18n::Lang,
    sandbox::{Sandbox, Workload, jobs::ReviewAnswer},
};

/// How a response is scored that does not say how the program ends, where its question asks that.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum MissingEnding {
    Ignored,
    /// In an assignment, whose deadline can submit such a response.
    CostsALine,
}

/// Holds the answer keys, and the workers that explain wrong answers.
pub struct Grader {
    sandbox: Arc<Sandbox>,
    keys: Keys,
}

impl Grader {
    pub fn new(database: Database, sandbox: Arc<Sandbox>) -> Self {
        Self {
            keys: Keys::new(database, sandbox.clone()),
            sandbox,
        }
    }

    /// A revision with its answer key, for a reader of this language.
    pub async fn keyed<'a>(&self, revision: &'a Revision, lang: Lang) -> Result<KeyedExercise<'a>> {
        let key = self.keys.get(revision).await?;
        Ok(KeyedExercise {
            exercise: &revision.exercise,
            key,
            lang,
        })
    }

    /// The verdict on a response, with the explanation of a wrong one.
    pub async fn grade(
        &self,
        keyed: &KeyedExercise<'_>,
        response: &Response,
        ending: MissingEnding,
    ) -> Result<Verdict> {
        let Judgement {
            score,
            mut feedback,
            to_explain,
        } = keyed.judge(response)?;
        if let Some(answer) = to_explain {
            self.explain(keyed.exercise, answer, &mut feedback).await;
        }
        let verdict = Verdict {
            correct: score >= 1.0,
            score,
            feedback,
        };
        if ending == MissingEnding::CostsALine && keyed.lacks_ending(response) {
            return Ok(verdict.without_ending(response.lines.len()));
        }
        Ok(verdict)
    }

    /// Adds why an order is impossible. An answer is never lost for want of an explanation, so
    /// if no worker gives one the reason stays general.
    async fn explain(&self, exercise: &Exercise, answer: Answer, feedback: &mut Feedback) {
        let program = kinds::candidate(exercise, feedback.candidate).for_engine();
        let review = self
            .sandbox
            .run(Workload::Course, ReviewAnswer(program, answer))
            .await;
        let diagnosis = match review {
            Ok(review) => review.diagnosis,
            Err(failure) => {
                tracing::warn!(%failure, "a wrong answer is left unexplained");
                None
            }
        };
        let Some(diagnosis) = diagnosis else {
            feedback.reasons.push(Statement::new("impossible"));
            return;
        };
        feedback.reasons.extend(diagnosis.statements());
        if exercise.kind.name().shows_misconceptions() {
            feedback.misconceptions = diagnosis.misconceptions;
        }
    }
}
