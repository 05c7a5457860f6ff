//! Opening a stored attempt, as far as its reader may see it.

use std::sync::Arc;

use serde_json::{Value, json};

use super::answer_form::Draft;
use crate::{
    classes::{
        self,
        holds::{Access, Holds},
    },
    course::{Kind, Sample, store::Revision},
    engine::{Answer, grade, teaching::Analysis},
    grading::{
        self, Key,
        attempts::{self, Attempt},
    },
    web::{
        error::{Error, Result},
        visitor::Visitor,
    },
};

/// The visitor's own attempt or one of their learners', with what it was an attempt at.
pub struct Reopened {
    pub attempt: Attempt,
    pub revision: Arc<Revision>,
    pub key: Arc<Key>,
    pub is_own: bool,
    pub holds: Holds,
    access: Access,
}

impl Reopened {
    /// Fails while its feedback is withheld.
    pub async fn find(visitor: &Visitor, id: i64) -> Result<Self> {
        let (database, user) = (
            visitor.database(),
            visitor.user.as_ref().ok_or(Error::NOT_FOUND)?,
        );
        let attempt = attempts::find(database, id).await?;
        let is_own = attempt.user_id == user.id;
        if !is_own && !classes::teaches(database, user, attempt.user_id).await? {
            return Err(Error::NOT_FOUND);
        }
        let holds = Holds::on(
            database,
            (is_own && user.login.is_some()).then_some(user.id),
            &attempt.exercise_id,
        )
        .await?;
        let access = holds.access(&attempt.exercise_id, attempt.question_id)?;
        let revision = visitor
            .catalog
            .revision(database, &attempt.exercise_id, attempt.graded_by())
            .await?;
        Ok(Self {
            key: visitor.site.grader.key(&revision).await?,
            attempt,
            revision,
            is_own,
            holds,
            access,
        })
    }

    /// In a running assignment, the answer is shown only to someone who gave it or has given up their tries.
    pub fn may_see_answer(&self) -> bool {
        self.access == Access::Whole || self.attempt.correct
    }

    /// Called before a hint, the answer or the stepper is shown.
    pub async fn disclose(&self, visitor: &Visitor) -> Result<()> {
        match self.access {
            Access::Whole => Ok(self
                .holds
                .note_reveal(&visitor.site.grader, &visitor.catalog)
                .await?),
            Access::Verdict => Ok(crate::error::require(
                self.attempt.correct,
                crate::error::Error::Forbidden("answer-guarded"),
            )?),
        }
    }

    /// The way back into the attempt's assignment.
    pub fn assignment(&self) -> Value {
        let Some(hold) = self
            .holds
            .of_question(self.attempt.question_id)
            .filter(|hold| hold.is_member)
        else {
            return Value::Null;
        };
        json!({
            "id": hold.assignment_id,
            "title": hold.title,
            "question": hold.question_id,
            "can_retry": hold.is_running && hold.tries_left() > 0,
            "tries_left": hold.most_tries.map(|_| hold.tries_left()),
            "next": hold.next_question.filter(|_| hold.is_running),
        })
    }

    /// The program as the learner saw or made it.
    pub fn sample(&self) -> Sample {
        grading::variant(&self.revision.exercise, self.attempt.feedback.variant)
    }

    pub fn analysis(&self) -> Option<&Analysis> {
        self.key.variant(self.attempt.feedback.variant).ok()
    }

    /// The valid order that is nearest to the learner's lines, or that refutes their repair.
    pub fn own_order(&self) -> Option<usize> {
        let (orders, response) = (self.analysis()?.orders(), &self.attempt.response);
        if let Some(counter_example) = &self.attempt.feedback.counter_example {
            return orders.clone().position(|order| order == counter_example);
        }
        let answer = Answer {
            lines: self
                .revision
                .exercise
                .sample
                .wording
                .all_for_engine(&response.lines),
            exit_code: response.exit_code,
        };
        let nearness = orders.map(|order| grade([order], &answer)).map(|grade| {
            (
                grade.first_wrong.unwrap_or(usize::MAX),
                (grade.score * 1e6) as u32,
            )
        });
        nearness
            .enumerate()
            .max_by_key(|(index, nearness)| (*nearness, std::cmp::Reverse(*index)))
            .map(|(index, _)| index)
            .filter(|_| !response.lines.is_empty())
    }

    /// Trying again starts from the part that was right.
    pub fn retry(&self) -> Draft {
        let (response, feedback) = (&self.attempt.response, &self.attempt.feedback);
        let valid = response.lines[..feedback
            .first_wrong
            .unwrap_or_default()
            .min(response.lines.len())]
            .to_vec();
        match self.revision.exercise.kind {
            _ if self.attempt.correct => Draft::default(),
            Kind::Order { .. } => Draft {
                line: valid,
                ..Draft::default()
            },
            Kind::Type {} => Draft {
                text: response.lines.join("\n"),
                ending: response.exit_code,
                ..Draft::default()
            },
            Kind::Select {} | Kind::Queues {} | Kind::Fix { .. } => Draft {
                choice: response.choices.clone(),
                ..Draft::default()
            },
            Kind::Race { .. } | Kind::Timing { .. } => Draft::default(),
        }
    }
}
