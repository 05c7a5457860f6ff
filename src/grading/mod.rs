//! Marks responses and keeps them as attempts.

pub mod attempts;
mod keys;
pub mod kinds;
pub mod validation;

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};

pub use keys::Key;

use self::{
    keys::Keys,
    kinds::{Context, Question, Unreadable},
};
use crate::{
    course::{Exercise, Kind, Sample, store::Revision},
    database::Database,
    engine::{Order, teaching::Statement},
    i18n::Lang,
    sandbox::{Failure, Sandbox, jobs::ReviewAnswer},
};

pub const MAX_ANSWER_LINES: usize = 1_000;

/// What a learner sent, as they sent it. Each kind reads its own fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Response {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<u8>,
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "texts")]
    pub choices: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty", deserialize_with = "text")]
    pub time: String,
}

/// The API takes a number where a form can only send text.
#[derive(Deserialize)]
struct Text(#[serde(deserialize_with = "text")] String);

fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let value = serde_json::Value::deserialize(deserializer)?;
    Ok(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

fn texts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(Vec::<Text>::deserialize(deserializer)?.into_iter().map(|Text(text)| text).collect())
}

impl Response {
    fn indexes(&self) -> Option<Vec<usize>> {
        self.choices.iter().map(|choice| choice.parse().ok()).collect()
    }
}

/// In no language, so that it can be read in either.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Feedback {
    /// An index into the response's lines; their number if the answer stops too soon or ends wrongly.
    pub first_wrong: Option<usize>,
    pub reasons: Vec<Statement>,
    pub misconceptions: Vec<String>,
    /// Whether each option or line was dealt with rightly.
    pub marks: Vec<bool>,
    pub counter_example: Option<Order>,
    /// Which variant of the program it is about.
    pub variant: usize,
}

impl Feedback {
    /// The rule that says most about the mistake.
    pub fn rule(&self) -> Option<&str> {
        self.reasons.iter().map(|reason| reason.rule.as_str()).rfind(|rule| *rule != "needs-stall")
    }
}

pub struct Mark {
    pub correct: bool,
    pub score: f64,
    pub feedback: Feedback,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Holds the id of a message for the learner.
    #[error("the response cannot be marked: {0}")]
    Unreadable(&'static str),
    #[error(transparent)]
    Engine(#[from] Failure),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
}

pub struct Grader {
    database: Database,
    sandbox: Arc<Sandbox>,
    keys: Keys,
}

/// One of the programs that an exercise's key is about.
pub fn variant(exercise: &Exercise, index: usize) -> Sample {
    let variants = kinds::of(exercise).variants(&exercise.sample).unwrap_or_default();
    variants.into_iter().nth(index).unwrap_or_else(|| exercise.sample.clone())
}

impl Grader {
    pub fn new(database: Database, sandbox: Arc<Sandbox>) -> Self {
        Self { database, sandbox, keys: Keys::default() }
    }

    pub async fn key(&self, revision: &Revision) -> Result<Arc<Key>, Error> {
        self.keys.get(&self.database, &self.sandbox, revision).await
    }

    pub async fn question(&self, revision: &Revision, lang: Lang) -> Result<Question, Error> {
        let (exercise, key) = (&revision.exercise, &*self.key(revision).await?);
        Ok(kinds::of(exercise).question(&Context { exercise, key, lang }))
    }

    /// The verdict comes from the key. Only the explanation of a wrong answer needs a worker.
    pub async fn mark(&self, revision: &Revision, lang: Lang, response: &Response) -> Result<Mark, Error> {
        if response.lines.len() > MAX_ANSWER_LINES {
            return Err(Error::Unreadable("answer-too-long"));
        }
        let (exercise, key) = (&revision.exercise, &*self.key(revision).await?);
        let marking = kinds::of(exercise)
            .mark(&Context { exercise, key, lang }, response)
            .map_err(|Unreadable(id)| Error::Unreadable(id))?;
        let mut feedback = marking.feedback;
        if let Some(answer) = marking.to_explain {
            let review = self.sandbox.run(ReviewAnswer(variant(exercise, feedback.variant).for_engine(), answer)).await;
            // An answer is never lost for want of an explanation.
            match review
                .inspect_err(|failure| tracing::warn!(%failure, "a wrong answer is left unexplained"))
                .ok()
                .and_then(|review| review.diagnosis)
            {
                Some(diagnosis) => {
                    feedback.reasons.extend(diagnosis.statements());
                    // Only an order that the learner took for possible shows what they believe.
                    if !matches!(exercise.kind, Kind::Race { .. } | Kind::Fix { .. }) {
                        feedback.misconceptions = diagnosis.misconceptions;
                    }
                }
                None => feedback.reasons.push(Statement::new("impossible")),
            }
        }
        Ok(Mark { correct: marking.score >= 1.0, score: marking.score, feedback })
    }
}
