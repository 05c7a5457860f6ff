//! Marks responses and keeps them as attempts.

pub mod attempts;
mod keys;
pub mod kinds;
pub mod regrading;
mod response;
pub mod validation;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use keys::Key;
pub use response::{MAX_ANSWER_LINES, Response};

use self::{
    keys::Keys,
    kinds::{Context, Marking, Question},
};
use crate::{
    course::{Exercise, Kind, Sample, store::Revision},
    database::Database,
    engine::{Order, teaching::Statement},
    error::{Error, Result, require},
    i18n::Lang,
    sandbox::{Sandbox, Workload, jobs::ReviewAnswer},
};

/// In no language, so that it can be read in either.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Feedback {
    /// An index into the response's lines; their number if the answer stops too soon or ends wrongly.
    pub first_wrong: Option<usize>,
    pub reasons: Vec<Statement>,
    pub misconceptions: Vec<String>,
    /// The misconceptions that this right answer rules out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub refuted: Vec<String>,
    /// Whether each option or line was dealt with rightly.
    pub marks: Vec<bool>,
    pub counter_example: Option<Order>,
    /// Which variant of the program it is about.
    pub variant: usize,
}

impl Feedback {
    /// The rule that says most about the mistake.
    pub fn rule(&self) -> Option<&str> {
        self.reasons
            .iter()
            .map(|reason| reason.rule.as_str())
            .rfind(|rule| *rule != "needs-stall")
    }
}

pub struct Mark {
    pub correct: bool,
    pub score: f64,
    pub feedback: Feedback,
}

pub struct Grader {
    database: Database,
    sandbox: Arc<Sandbox>,
    keys: Keys,
}

/// One of the programs that an exercise's key is about.
pub fn variant(exercise: &Exercise, index: usize) -> Sample {
    let variants = kinds::of(exercise)
        .variants(&exercise.sample)
        .unwrap_or_default();
    variants
        .into_iter()
        .nth(index)
        .unwrap_or_else(|| exercise.sample.clone())
}

impl Grader {
    pub fn new(database: Database, sandbox: Arc<Sandbox>) -> Self {
        Self {
            database,
            sandbox,
            keys: Keys::default(),
        }
    }

    pub fn database(&self) -> &Database {
        &self.database
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    pub async fn key(&self, revision: &Revision) -> Result<Arc<Key>> {
        self.keys.get(&self.database, &self.sandbox, revision).await
    }

    pub async fn question(&self, revision: &Revision, lang: Lang) -> Result<Question> {
        let (exercise, key) = (&revision.exercise, &*self.key(revision).await?);
        Ok(kinds::of(exercise).question(&Context {
            exercise,
            key,
            lang,
        }))
    }

    /// What a form must hold before it is marked. The API leaves the ending optional.
    pub async fn check_complete(&self, revision: &Revision, response: &Response) -> Result<()> {
        require(
            response.choices.iter().all(|choice| !choice.is_empty()),
            Error::Invalid("choose-each"),
        )?;
        if revision.exercise.kind.asks_for_output() {
            let key = self.key(revision).await?;
            let can_be_silent = key
                .main()
                .orders()
                .any(|order| order.graded().next().is_none());
            require(
                can_be_silent || !response.lines.is_empty(),
                Error::Invalid("empty-answer"),
            )?;
            require(
                !lacks_ending(&revision.exercise, &key, response),
                Error::Invalid("choose-ending"),
            )?;
        }
        Ok(())
    }

    /// The verdict alone, which comes from the key.
    pub async fn judge(
        &self,
        revision: &Revision,
        lang: Lang,
        response: &Response,
    ) -> Result<Marking> {
        response.check_size()?;
        let (exercise, key) = (&revision.exercise, &*self.key(revision).await?);
        let mut marking = kinds::of(exercise).mark(
            &Context {
                exercise,
                key,
                lang,
            },
            response,
        )?;
        if marking.score >= 1.0 {
            marking.feedback.refuted = key.main().refuted.clone();
        }
        Ok(marking)
    }

    /// The verdict with its explanation, for which a wrong answer needs a worker.
    pub async fn mark(&self, revision: &Revision, lang: Lang, response: &Response) -> Result<Mark> {
        let Marking {
            score,
            mut feedback,
            to_explain,
        } = self.judge(revision, lang, response).await?;
        if let Some(answer) = to_explain {
            let job = ReviewAnswer(
                variant(&revision.exercise, feedback.variant).for_engine(),
                answer,
            );
            // An answer is never lost for want of an explanation.
            let review = self.sandbox.run(Workload::Course, job).await.inspect_err(
                |failure| tracing::warn!(%failure, "a wrong answer is left unexplained"),
            );
            match review.ok().and_then(|review| review.diagnosis) {
                Some(diagnosis) => {
                    feedback.reasons.extend(diagnosis.statements());
                    // Only an order that the learner took for possible shows what they believe.
                    if !matches!(revision.exercise.kind, Kind::Race { .. } | Kind::Fix { .. }) {
                        feedback.misconceptions = diagnosis.misconceptions;
                    }
                }
                None => feedback.reasons.push(Statement::new("impossible")),
            }
        }
        Ok(Mark {
            correct: score >= 1.0,
            score,
            feedback,
        })
    }

    /// For an assignment, where an ending that was asked for and not given counts as one missing line.
    pub async fn mark_strictly(
        &self,
        revision: &Revision,
        lang: Lang,
        response: &Response,
    ) -> Result<Mark> {
        let mut mark = self.mark(revision, lang, response).await?;
        if lacks_ending(&revision.exercise, &*self.key(revision).await?, response) {
            let lines = response.lines.len() as f64;
            if mark.correct {
                let reasons = vec![Statement::new("ending-left-open")];
                mark.feedback = Feedback {
                    first_wrong: Some(response.lines.len()),
                    reasons,
                    ..Feedback::default()
                };
            }
            (mark.correct, mark.score) = (false, mark.score * lines / (lines + 1.0));
        }
        Ok(mark)
    }
}

fn lacks_ending(exercise: &Exercise, key: &Key, response: &Response) -> bool {
    exercise.kind.asks_for_output()
        && response.exit_code.is_none()
        && !kinds::endings(exercise, key).is_empty()
}
