//! Assignments as their instructors set them.

use std::sync::Arc;

use serde::Serialize;

use super::{Class, allowances::close_released, checked_name, scoring::Scoring};
use crate::{
    course::store::{Catalog, Revision},
    database::Database,
    engine::teaching::Concept,
    error::{Error, Result, require},
};

pub const MOST_QUESTIONS: usize = 200;
pub const MOST_MINUTES: i64 = 24 * 60;
/// Even "no limit" has one.
const MOST_TRIES: i64 = 100;

#[derive(Clone, Serialize, sqlx::FromRow)]
pub struct Assignment {
    /// 0 until it is stored.
    pub id: i64,
    pub title: String,
    pub published: bool,
    pub opens_at: i64,
    pub due_at: i64,
    pub most_tries: Option<i64>,
    pub minutes: Option<i64>,
    pub withholds_feedback: bool,
    #[sqlx(flatten)]
    pub scoring: Scoring,
}

/// Either an exercise, or a concept and a difficulty from which each learner gets a variant.
#[derive(Clone, Default, Serialize, sqlx::FromRow)]
pub struct Question {
    /// 0 until it is stored.
    pub id: i64,
    pub exercise_id: Option<String>,
    pub revision_id: Option<i64>,
    pub concept: Option<String>,
    pub difficulty: Option<u8>,
    pub points: f64,
    pub dropped: bool,
}

impl Question {
    /// `None` for a variant. A draft assignment follows the exercise as it is edited.
    pub async fn revision(
        &self,
        database: &Database,
        catalog: &Catalog,
    ) -> Result<Option<Arc<Revision>>> {
        Ok(match (&self.exercise_id, self.revision_id) {
            (Some(exercise), Some(revision)) => {
                Some(catalog.revision(database, exercise, revision).await?)
            }
            (Some(exercise), None) => Some(
                catalog
                    .entry(exercise)
                    .ok_or(Error::Missing)?
                    .revision
                    .clone(),
            ),
            (None, _) => None,
        })
    }
}

pub(super) fn tries_left(most: Option<i64>, taken: i64, revealed: bool) -> i64 {
    if revealed {
        0
    } else {
        (most.unwrap_or(MOST_TRIES) - taken).max(0)
    }
}

/// By due time.
pub async fn of_class(database: &Database, class: &Class) -> sqlx::Result<Vec<Assignment>> {
    sqlx::query_as("SELECT * FROM assignments WHERE class_id = ? ORDER BY due_at, id")
        .bind(class.id)
        .fetch_all(database.read())
        .await
}

impl Assignment {
    pub async fn find(database: &Database, class: &Class, id: i64) -> Result<Self> {
        let query = sqlx::query_as("SELECT * FROM assignments WHERE class_id = ? AND id = ?");
        query
            .bind(class.id)
            .bind(id)
            .fetch_optional(database.read())
            .await?
            .ok_or(Error::Missing)
    }

    pub async fn questions(&self, database: &Database) -> sqlx::Result<Vec<Question>> {
        sqlx::query_as("SELECT * FROM questions WHERE assignment_id = ? ORDER BY position, id")
            .bind(self.id)
            .fetch_all(database.read())
            .await
    }

    fn check(&self, questions: &[Question], catalog: &Catalog) -> Result<()> {
        require(
            self.opens_at < self.due_at,
            Error::Invalid("due-before-opening"),
        )?;
        require(
            self.most_tries
                .is_none_or(|tries| (1..=MOST_TRIES).contains(&tries)),
            Error::Invalid("tries"),
        )?;
        require(
            self.minutes
                .is_none_or(|minutes| (1..=MOST_MINUTES).contains(&minutes)),
            Error::Invalid("minutes"),
        )?;
        require(
            !self.published || !questions.is_empty(),
            Error::Invalid("no-questions"),
        )?;
        require(
            questions.len() <= MOST_QUESTIONS,
            Error::Invalid("many-questions"),
        )?;
        let exists = |question: &Question| match question {
            Question {
                exercise_id: Some(id),
                ..
            } => catalog.entry(id).is_some(),
            Question {
                concept: Some(id),
                difficulty: Some(1..=3),
                ..
            } => Concept::from_id(id).is_some(),
            _ => false,
        };
        require(
            questions.iter().all(exists),
            Error::Invalid("no-such-exercise"),
        )
    }

    /// Returns its id. Of the `removed` questions, one that somebody has worked on is dropped and not deleted.
    pub async fn store(
        &self,
        database: &Database,
        catalog: &Catalog,
        class: &Class,
        questions: &[Question],
        removed: &[i64],
    ) -> Result<i64> {
        self.check(questions, catalog)?;
        let mut transaction = database.write().await?;
        if self.due_at > crate::clock::now() {
            close_released(&mut transaction, self.id, None).await?;
        }
        // Once published it stays so: hiding it again would lift what it withholds.
        let id: i64 = sqlx::query_scalar(
            "INSERT INTO assignments VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
             ON CONFLICT DO UPDATE SET title = ?3, published = published OR ?4, opens_at = ?5, due_at = ?6, most_tries = ?7,
                 minutes = ?8, withholds_feedback = ?9, counted = ?10, partial_credit = ?11
             RETURNING id",
        )
        .bind(self.id)
        .bind(class.id)
        .bind(checked_name(&self.title)?)
        .bind(self.published)
        .bind(self.opens_at)
        .bind(self.due_at)
        .bind(self.most_tries)
        .bind(self.minutes)
        .bind(self.withholds_feedback)
        .bind(self.scoring.counted)
        .bind(self.scoring.partial_credit)
        .fetch_one(&mut *transaction)
        .await?;
        sqlx::query(
            "UPDATE questions SET dropped = 1 WHERE assignment_id = ?1 AND id IN (SELECT value FROM json_each(?2));
             DELETE FROM questions WHERE assignment_id = ?1 AND id IN (SELECT value FROM json_each(?2))
                 AND NOT EXISTS (SELECT 1 FROM work WHERE question_id = questions.id);
             UPDATE questions SET position = key, points = value ->> 'points', dropped = value ->> 'dropped'
                 FROM json_each(?3) WHERE assignment_id = ?1 AND questions.id = value ->> 'id';
             INSERT OR IGNORE INTO questions (assignment_id, position, exercise_id, concept, difficulty, points)
                 SELECT ?1, key, value ->> 'exercise_id', value ->> 'concept', value ->> 'difficulty', value ->> 'points'
                 FROM json_each(?3) WHERE value ->> 'id' = 0;
             UPDATE questions SET revision_id = (SELECT max(id) FROM revisions WHERE exercise_id = questions.exercise_id)
                 WHERE assignment_id = (SELECT id FROM assignments WHERE id = ?1 AND published) AND revision_id IS NULL",
        )
        .bind(id)
        .bind(sqlx::types::Json(removed))
        .bind(sqlx::types::Json(questions))
        .execute(&mut *transaction)
        .await?;
        transaction.commit().await?;
        Ok(id)
    }

    /// Only one that nobody has worked on: marks are not deleted by a click.
    pub async fn delete(&self, database: &Database) -> Result<()> {
        let delete = sqlx::query(
            "DELETE FROM assignments WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM work WHERE question_id IN (SELECT id FROM questions WHERE assignment_id = ?1))",
        );
        require(
            delete
                .bind(self.id)
                .execute(database.writer())
                .await?
                .rows_affected()
                > 0,
            Error::Conflict("assignment-has-work"),
        )
    }
}
