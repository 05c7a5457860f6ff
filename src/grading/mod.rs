//! Judges responses against answer keys, explains wrong ones, and keeps them as attempts.

pub mod attempts;
mod carrying;
mod explaining;
pub mod importing;
mod keys;
pub mod kinds;
mod response;
mod scope;
mod tally;
pub mod validation;
mod verdict;

use std::sync::Arc;

pub use explaining::{Patience, ToExplain};
pub use keys::{Key, Standing, insert_validated};
pub use kinds::{KeyedExercise, QuestionContent, Solution};
pub use response::{MAX_ANSWER_LINES, Response};
pub use scope::Scope;
pub use tally::{Group, tally};
pub use verdict::{Feedback, Verdict, percent};

use self::{explaining::Explainer, keys::Keys, kinds::Judgement};
use crate::{course::Revision, database::Database, error::Result, i18n::Lang, sandbox::Sandbox};

/// How a response is scored that does not say how the program ends, where its question asks that.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum MissingEnding {
    Ignored,
    /// In an assignment, whose deadline can submit such a response.
    CostsALine,
}

/// Holds the answer keys, and the workers that explain wrong answers.
pub struct Grader {
    keys: Keys,
    explainer: Arc<Explainer>,
}

impl Grader {
    pub fn new(database: Database, sandbox: Arc<Sandbox>) -> Self {
        Self {
            keys: Keys::new(database.clone(), sandbox.clone()),
            explainer: Arc::new(Explainer::new(database, sandbox)),
        }
    }

    /// A revision with its answer key, for a reader of this language. A key that was not stored
    /// yet is derived and stored first.
    pub async fn keyed<'a>(&self, revision: &'a Revision, lang: Lang) -> Result<KeyedExercise<'a>> {
        let key = self.keys.get(revision).await?;
        Ok(KeyedExercise {
            exercise: &revision.exercise,
            key,
            lang,
        })
    }

    /// Like `keyed`, but it fails unless the key is on disk.
    pub async fn secure_key(&self, revision: &Revision) -> Result<()> {
        self.keys.secure(revision).await
    }

    /// Derives the keys that are missing, and checks those of an earlier engine. Returns how many
    /// have to wait for a calmer moment.
    pub async fn check_keys(&self) -> sqlx::Result<usize> {
        self.keys.check_all().await
    }

    /// Returns once a key was derived and stored that `check_keys` has to confirm.
    pub async fn unchecked_key_stored(&self) {
        self.keys.unchecked_stored().await;
    }

    /// The verdict on a response. It never waits for a worker, so the explanation of a wrong
    /// answer may be missing; a stored attempt gets it afterwards.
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
        feedback.unexplained = to_explain;
        self.explainer.add_remembered(keyed.exercise, &mut feedback);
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

    /// The verdict on a response that will not be stored, with its explanation.
    pub async fn grade_and_explain(
        &self,
        keyed: &KeyedExercise<'_>,
        response: &Response,
        ending: MissingEnding,
    ) -> Result<Verdict> {
        let mut verdict = self.grade(keyed, response, ending).await?;
        self.explainer
            .add_now(keyed.exercise, &mut verdict.feedback)
            .await;
        Ok(verdict)
    }

    /// The feedback of a stored attempt, with its explanation if that comes in time.
    pub async fn explained(
        &self,
        revision: &Arc<Revision>,
        attempt: ToExplain,
        patience: Patience,
    ) -> Feedback {
        self.explainer.hurry(revision, attempt, patience).await
    }

    /// Explains stored attempts as they come. Never returns.
    pub async fn keep_explaining(&self) {
        self.explainer.keep_up().await;
    }

    /// Explains the attempts that are stored by now.
    pub async fn explain_all(&self) -> sqlx::Result<()> {
        self.explainer.catch_up().await
    }

    /// What a response to one revision means in another, whatever its kind. `None` if the question
    /// is another one.
    pub async fn carry_over(
        &self,
        response: &Response,
        from: &Revision,
        to: &Revision,
    ) -> Result<Option<Response>> {
        if from.id == to.id {
            return Ok(Some(response.clone()));
        }
        if carrying::both_ask_for_output(&from.exercise, &to.exercise) {
            return Ok(Some(response.carried_over(&from.exercise, &to.exercise)));
        }
        let earlier = self.keyed(from, Lang::Uk).await?;
        let later = self.keyed(to, Lang::Uk).await?;
        Ok(later.carry_over(response, &earlier))
    }
}
