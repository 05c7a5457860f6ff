//! Work: what one member has done at one question.
//!
//! It holds scores, so pages do not read it. `answering` decides who may see them.

pub mod store;

use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use super::{
    assignments::{MOST_TRIES, Question},
    scoring::Scores,
    sittings::Sitting,
};
use crate::{
    clock::Time,
    error::Forbidden,
    grading::{Response, attempts::SubmissionId},
    i18n::Lang,
    ids::{AttemptId, ExerciseId, QuestionId, RevisionId},
};

#[derive(sqlx::FromRow)]
pub struct Work {
    #[sqlx(flatten)]
    pub question: Question,
    /// The member's personal variant, once they have opened it.
    pub variant_id: Option<ExerciseId>,
    pub tries: u32,
    #[sqlx(flatten)]
    pub scores: Scores,
    pub last_attempt: Option<AttemptId>,
    pub last_submission: Option<SubmissionId>,
    /// Whether they have seen the answer, after which no try counts.
    pub revealed: bool,
    pub saved: Option<Json<SavedAnswer>>,
}

/// An answer that is saved and not yet submitted.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedAnswer {
    pub revision: RevisionId,
    pub lang: Lang,
    pub response: Response,
}

/// One member's work on one question, with the sitting that it belongs to.
#[derive(sqlx::FromRow)]
pub struct WorkInSitting {
    #[sqlx(flatten)]
    pub sitting: Sitting,
    #[sqlx(flatten)]
    pub work: Work,
}

/// How far a question has come, which tells nothing of its verdict.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    New,
    Saved,
    Answered,
}

/// A question in the list that leads between them.
#[derive(Serialize)]
pub struct OutlineEntry {
    pub id: QuestionId,
    pub state: State,
}

impl State {
    fn of(is_saved: bool, tries: u32) -> Self {
        if is_saved {
            Self::Saved
        } else if tries > 0 {
            Self::Answered
        } else {
            Self::New
        }
    }
}

impl Work {
    /// The exercise that this member is asked. A variant has none until it is first opened.
    pub fn exercise_id(&self) -> Option<&ExerciseId> {
        self.question
            .source
            .exercise_id()
            .or(self.variant_id.as_ref())
    }

    pub fn state(&self) -> State {
        State::of(self.saved.is_some(), self.tries)
    }

    pub fn tries_left(&self, sitting: &Sitting) -> u32 {
        if self.revealed {
            return 0;
        }
        sitting
            .terms
            .most_tries
            .unwrap_or(MOST_TRIES)
            .saturating_sub(self.tries)
    }

    /// The points that it has come to, or `None` if there is neither an answer nor a mark.
    pub fn earned(&self, sitting: &Sitting) -> Option<f64> {
        sitting
            .terms
            .scoring
            .earned(self.scores, self.question.points)
    }

    pub fn check_answerable(&self, sitting: &Sitting, now: Time) -> Result<(), Forbidden> {
        sitting.check_open(now)?;
        if self.revealed {
            return Err(Forbidden::AnswerRevealed);
        }
        if self.tries_left(sitting) == 0 {
            return Err(Forbidden::NoTriesLeft);
        }
        Ok(())
    }
}
