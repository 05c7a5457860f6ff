//! Assignments and their questions, as they are stored. `planning` changes them.

use serde::{Deserialize, Serialize};
use sqlx::{FromRow, Row, SqliteExecutor, sqlite::SqliteRow};

use super::{Class, scoring::Scoring, sittings::ClassTime};
use crate::{
    clock::Time,
    course::Variant,
    database::Database,
    engine::teaching::Concept,
    error::{Result, Unknown},
    ids::{AssignmentId, ExerciseId, QuestionId, RevisionId},
};

pub const MOST_QUESTIONS: usize = 200;
pub const MOST_MINUTES: u32 = 24 * 60;
/// Even "no limit" has one.
pub const MOST_TRIES: u32 = 100;

/// What an assignment's instructor has set for the whole class.
#[derive(Clone, Serialize, Deserialize, FromRow)]
pub struct Terms {
    pub title: String,
    pub opens_at: Time,
    pub due_at: Time,
    /// The limit on tries at each question, where feedback comes at once.
    pub most_tries: Option<u32>,
    /// The time limit, counted from when each learner starts.
    pub minutes: Option<u32>,
    /// Whether verdicts and marks wait until the last sitting has ended.
    pub withholds_feedback: bool,
    #[sqlx(flatten)]
    pub scoring: Scoring,
}

#[derive(Clone, FromRow)]
pub struct Assignment {
    pub id: AssignmentId,
    pub published: bool,
    #[sqlx(flatten)]
    pub terms: Terms,
    #[sqlx(flatten)]
    pub class_time: ClassTime,
}

/// Where an assignment stands for its class as a whole.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Draft,
    Upcoming,
    Open,
    Paused,
    Closed,
}

/// What a question of an assignment asks.
#[derive(Clone)]
pub enum Source {
    Exercise {
        id: ExerciseId,
        /// Fixed when the assignment is published, and moved only by a regrade. Until then the
        /// question follows the exercise as it is edited.
        revision: Option<RevisionId>,
    },
    /// Each learner gets a generated problem of their own.
    Variant(Variant),
}

#[derive(Clone, FromRow)]
pub struct Question {
    #[sqlx(rename = "question_id")]
    pub id: QuestionId,
    #[sqlx(flatten)]
    pub source: Source,
    pub points: f64,
    /// A dropped question keeps its answers, and counts for nobody.
    pub dropped: bool,
}

impl FromRow<'_, SqliteRow> for Source {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        if let Some(id) = row.try_get("exercise_id")? {
            return Ok(Self::Exercise {
                id,
                revision: row.try_get("revision_id")?,
            });
        }
        let concept = Concept::from_id(row.try_get("concept")?);
        Ok(Self::Variant(Variant {
            kind: row.try_get("variant_kind")?,
            concept: concept.ok_or_else(|| sqlx::Error::Decode("an unknown concept".into()))?,
            difficulty: row.try_get("difficulty")?,
        }))
    }
}

impl Source {
    pub fn exercise_id(&self) -> Option<&ExerciseId> {
        match self {
            Self::Exercise { id, .. } => Some(id),
            Self::Variant(_) => None,
        }
    }

    pub fn variant(&self) -> Option<Variant> {
        match self {
            Self::Exercise { .. } => None,
            Self::Variant(variant) => Some(*variant),
        }
    }
}

/// A class's assignments, by due time.
pub async fn of_class(database: &Database, class: &Class) -> sqlx::Result<Vec<Assignment>> {
    sqlx::query_as("SELECT * FROM assignments WHERE class_id = ? ORDER BY due_at, id")
        .bind(class.id())
        .fetch_all(database.reader())
        .await
}

impl Assignment {
    pub async fn find(
        executor: impl SqliteExecutor<'_>,
        class: &Class,
        id: AssignmentId,
    ) -> Result<Self> {
        let assignment = sqlx::query_as("SELECT * FROM assignments WHERE class_id = ? AND id = ?")
            .bind(class.id())
            .bind(id)
            .fetch_optional(executor)
            .await?;
        Ok(assignment.ok_or(Unknown::NotFound)?)
    }

    /// Its questions in order, dropped ones too.
    pub async fn all_questions(
        &self,
        executor: impl SqliteExecutor<'_>,
    ) -> sqlx::Result<Vec<Question>> {
        sqlx::query_as(
            "SELECT id AS question_id, exercise_id, revision_id, concept, difficulty, variant_kind, points, dropped
             FROM questions WHERE assignment_id = ? ORDER BY position, id",
        )
        .bind(self.id)
        .fetch_all(executor)
        .await
    }

    /// The questions that count, in order.
    pub async fn questions(&self, database: &Database) -> sqlx::Result<Vec<Question>> {
        let mut questions = self.all_questions(database.reader()).await?;
        questions.retain(|question| !question.dropped);
        Ok(questions)
    }

    pub fn status(&self, now: Time) -> Status {
        if !self.published {
            Status::Draft
        } else if now < self.terms.opens_at {
            Status::Upcoming
        } else if self.class_time.paused_at.is_some() {
            Status::Paused
        } else if now < self.terms.due_at {
            Status::Open
        } else {
            Status::Closed
        }
    }
}
