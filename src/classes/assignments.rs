//! Assignments as their instructors set them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sqlx::SqliteConnection;

use super::{Class, checked_name};
use crate::{
    course::store::{Catalog, Revision},
    database::Database,
    engine::teaching::{Concept, Statement},
    error::{Error, Result, require},
};

pub const MOST_QUESTIONS: usize = 200;
pub const MOST_POINTS: f64 = 1_000.0;
pub const MOST_MINUTES: i64 = 24 * 60;
/// Even "no limit" has one.
const MOST_TRIES: i64 = 100;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum Counted {
    #[default]
    Best,
    First,
    Last,
}

#[derive(Clone, Copy, Serialize, sqlx::FromRow)]
pub struct Scoring {
    pub counted: Counted,
    pub partial_credit: bool,
}

/// What one member's tries at a question came to.
#[derive(Clone, Copy, Default, Deserialize, sqlx::FromRow)]
pub struct Scores {
    pub first_score: Option<f64>,
    pub best_score: Option<f64>,
    pub last_score: Option<f64>,
    /// By the instructor, in place of what the tries earned.
    pub points_given: Option<f64>,
}

/// Marks are kept to hundredths, so that what is shown adds up.
pub fn rounded(points: f64) -> f64 {
    (points * 100.0).round() / 100.0 + 0.0
}

impl Scoring {
    /// `None` if there has been neither an answer nor a mark.
    pub fn earned(self, scores: Scores, points: f64) -> Option<f64> {
        let score = match self.counted {
            Counted::Best => scores.best_score,
            Counted::First => scores.first_score,
            Counted::Last => scores.last_score,
        };
        scores
            .points_given
            .or(score.map(|score| rounded(points * if self.partial_credit { score } else { score.floor() })))
    }
}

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
    pub async fn revision(&self, database: &Database, catalog: &Catalog) -> Result<Option<Arc<Revision>>> {
        Ok(match (&self.exercise_id, self.revision_id) {
            (Some(exercise), Some(revision)) => Some(catalog.revision(database, exercise, revision).await?),
            (Some(exercise), None) => Some(catalog.entry(exercise).ok_or(Error::Missing)?.revision.clone()),
            (None, _) => None,
        })
    }
}

pub(super) fn tries_left(most: Option<i64>, taken: i64, revealed: bool) -> i64 {
    if revealed { 0 } else { (most.unwrap_or(MOST_TRIES) - taken).max(0) }
}

pub fn checked_points(points: Option<f64>) -> Result<f64> {
    points.filter(|points| (0.0..=MOST_POINTS).contains(points)).map(rounded).ok_or(Error::Invalid("points"))
}

/// Before a due time moves: where withheld marks have come out, an answered question is as good as revealed.
async fn close_released(connection: &mut SqliteConnection, assignment: i64, member: Option<i64>) -> sqlx::Result<()> {
    let update = sqlx::query(
        "UPDATE work SET revealed = 1 WHERE tries > 0 AND question_id IN (SELECT id FROM questions WHERE assignment_id = ?1) AND member_id IN (
             SELECT member_id FROM terms WHERE assignment_id = ?1 AND withholds_feedback AND released_at <= unixepoch() AND member_id = coalesce(?2, member_id)
         )",
    );
    update.bind(assignment).bind(member).execute(connection).await.map(drop)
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
        query.bind(class.id).bind(id).fetch_optional(database.read()).await?.ok_or(Error::Missing)
    }

    pub async fn questions(&self, database: &Database) -> sqlx::Result<Vec<Question>> {
        sqlx::query_as("SELECT * FROM questions WHERE assignment_id = ? ORDER BY position, id")
            .bind(self.id)
            .fetch_all(database.read())
            .await
    }

    fn check(&self, questions: &[Question], catalog: &Catalog) -> Result<()> {
        require(self.opens_at < self.due_at, Error::Invalid("due-before-opening"))?;
        require(self.most_tries.is_none_or(|tries| (1..=MOST_TRIES).contains(&tries)), Error::Invalid("tries"))?;
        require(self.minutes.is_none_or(|minutes| (1..=MOST_MINUTES).contains(&minutes)), Error::Invalid("minutes"))?;
        require(!self.published || !questions.is_empty(), Error::Invalid("no-questions"))?;
        require(questions.len() <= MOST_QUESTIONS, Error::Invalid("many-questions"))?;
        let exists = |question: &Question| match question {
            Question { exercise_id: Some(id), .. } => catalog.entry(id).is_some(),
            Question { concept: Some(id), difficulty: Some(1..=3), .. } => Concept::from_id(id).is_some(),
            _ => false,
        };
        require(questions.iter().all(exists), Error::Invalid("no-such-exercise"))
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
            delete.bind(self.id).execute(database.writer()).await?.rows_affected() > 0,
            Error::Conflict("assignment-has-work"),
        )
    }

    /// Gives one member a later due time, more minutes, or both. It also reopens work that was handed in.
    pub async fn extend(&self, database: &Database, member: i64, until: Option<i64>, extra_minutes: i64) -> Result<()> {
        require(until.is_none_or(|until| until > self.due_at), Error::Invalid("extension-too-early"))?;
        require((0..=MOST_MINUTES * 60).contains(&extra_minutes), Error::Invalid("minutes"))?;
        let mut transaction = database.write().await?;
        close_released(&mut transaction, self.id, Some(member)).await?;
        sqlx::query(
            "INSERT INTO sittings (member_id, assignment_id, extended_to, extra_minutes) VALUES (?1, ?2, ?3, ?4)
             ON CONFLICT DO UPDATE SET extended_to = ?3, extra_minutes = ?4, handed_in_at = NULL",
        )
        .bind(member)
        .bind(self.id)
        .bind(until)
        .bind(extra_minutes)
        .execute(&mut *transaction)
        .await?;
        let query = sqlx::query_as::<_, (bool, i64)>(
            "SELECT due_at <= unixepoch(), (unixepoch() - ends_at) / 60 + 1 FROM terms WHERE member_id = ? AND assignment_id = ? AND ends_at <= unixepoch()",
        );
        match query
            .bind(member)
            .bind(self.id)
            .fetch_optional(&mut *transaction)
            .await?
            .filter(|_| until.is_some() || extra_minutes > 0)
        {
            Some((true, _)) => Err(Error::Invalid("extension-in-the-past")),
            Some((false, lacking)) => Err(Error::Explained(
                Statement::new("extension-lacks-minutes").number("minutes", extra_minutes + lacking),
            )),
            None => Ok(transaction.commit().await?),
        }
    }

    /// Lets a member answer again although they have seen these questions' answers.
    pub async fn forgive_reveals(&self, database: &Database, member: i64, questions: &[i64]) -> sqlx::Result<()> {
        let update = sqlx::query(
            "UPDATE work SET revealed = 0 WHERE member_id = ?
             AND question_id IN (SELECT id FROM questions WHERE assignment_id = ? AND id IN (SELECT value FROM json_each(?)))",
        );
        update.bind(member).bind(self.id).bind(sqlx::types::Json(questions)).execute(database.writer()).await.map(drop)
    }

    /// The extension of one member: until when, and how many extra minutes.
    pub async fn extension(&self, database: &Database, member: i64) -> sqlx::Result<(Option<i64>, i64)> {
        let query =
            sqlx::query_as("SELECT extended_to, extra_minutes FROM sittings WHERE member_id = ? AND assignment_id = ?");
        Ok(query.bind(member).bind(self.id).fetch_optional(database.read()).await?.unwrap_or_default())
    }

    /// Sets the points of questions by hand. `None` goes back to what the tries earned.
    pub async fn give_points(&self, database: &Database, member: i64, given: &[(i64, Option<f64>)]) -> Result<()> {
        let questions = self.questions(database).await?;
        let is_too_much = |(id, points): &(i64, Option<f64>)| {
            questions.iter().any(|question| question.id == *id && *points > Some(question.points))
        };
        require(!given.iter().any(is_too_much), Error::Invalid("points-above-most"))?;
        sqlx::query(
            "INSERT INTO work (member_id, question_id, points_given)
             SELECT ?1, questions.id, value ->> 1 FROM json_each(?3) JOIN questions ON questions.id = value ->> 0 AND assignment_id = ?2
             WHERE value ->> 1 IS NOT NULL OR EXISTS (SELECT 1 FROM work WHERE member_id = ?1 AND question_id = questions.id)
             ON CONFLICT DO UPDATE SET points_given = excluded.points_given",
        )
        .bind(member)
        .bind(self.id)
        .bind(sqlx::types::Json(given))
        .execute(database.writer())
        .await?;
        Ok(())
    }
}
