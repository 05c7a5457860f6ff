//! What a learner's assignments keep from them. Every route that can give a verdict or an answer asks here.

use serde_json::json;

use super::answering::{self, Scope};
use crate::{
    accounts::UserId,
    course::store::Catalog,
    database::Database,
    error::{Error, Result},
    grading::Grader,
};

/// One of a learner's questions, and what it demands at this moment.
#[derive(sqlx::FromRow)]
pub struct Hold {
    pub assignment_id: i64,
    pub question_id: i64,
    pub tries: i64,
    member_id: i64,
    /// A variant has none until it is first opened.
    exercise_id: Option<String>,
    has_opened: bool,
    /// Its answers can still count.
    is_running: bool,
    withholds_feedback: bool,
    is_withheld: bool,
    revealed: bool,
}

/// How much of an attempt its own author may see.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Whole,
    /// The verdict and its reason. The answer would cost the remaining tries.
    Verdict,
}

#[derive(Default)]
pub struct Holds(Vec<Hold>);

macro_rules! select_holds {
    ($condition:literal) => {
        concat!(
            "SELECT terms.assignment_id, id AS question_id, terms.member_id, coalesce(exercise_id, variant_id) AS exercise_id,
                 opens_at <= unixepoch() AS has_opened, unixepoch() < closes_at AND NOT dropped AS is_running,
                 withholds_feedback, unixepoch() < released_at AS is_withheld, revealed IS 1 AS revealed, coalesce(tries, 0) AS tries
             FROM terms JOIN questions USING (assignment_id) LEFT JOIN work ON work.member_id = terms.member_id AND question_id = id
             WHERE user_id = ?1 AND ",
            $condition
        )
    };
}

impl Hold {
    fn guards_answer(&self) -> bool {
        self.has_opened && self.is_running && !self.revealed
    }

    fn reserves(&self) -> bool {
        self.guards_answer() || (self.has_opened && self.is_withheld)
    }
}

impl Holds {
    /// Those on one exercise, past ones too.
    pub async fn on(database: &Database, user: Option<UserId>, exercise: &str) -> sqlx::Result<Self> {
        let Some(user) = user else { return Ok(Self::default()) };
        let query = if crate::practice::is_generated(exercise) {
            sqlx::query_as(select_holds!("exercise_id IS NULL AND variant_id = ?2"))
        } else {
            sqlx::query_as(select_holds!("questions.exercise_id = ?2"))
        };
        query.bind(user).bind(exercise).fetch_all(database.read()).await.map(Self)
    }

    /// Those of assignments that are still running or still withhold feedback.
    pub async fn in_force(database: &Database, user: Option<UserId>) -> sqlx::Result<Self> {
        let Some(user) = user else { return Ok(Self::default()) };
        sqlx::query_as(select_holds!("unixepoch() < max(closes_at, released_at)"))
            .bind(user)
            .fetch_all(database.read())
            .await
            .map(Self)
    }

    /// The assignment in which alone the exercise can be answered for now.
    pub fn reserved_by(&self) -> Option<i64> {
        self.0.iter().find(|hold| hold.reserves()).map(|hold| hold.assignment_id)
    }

    pub fn is_free(&self, exercise: &str) -> bool {
        !self.0.iter().any(|hold| hold.reserves() && hold.exercise_id.as_deref() == Some(exercise))
    }

    pub fn of_question(&self, question: Option<i64>) -> Option<&Hold> {
        self.0.iter().find(|hold| Some(hold.question_id) == question)
    }

    /// Even an older attempt is hidden, since its verdict says as much about the exercise.
    pub fn hides(&self, exercise: &str, question: Option<i64>) -> bool {
        let is_about = |hold: &Hold| {
            Some(hold.question_id) == question || (hold.has_opened && hold.exercise_id.as_deref() == Some(exercise))
        };
        self.0.iter().any(|hold| hold.is_withheld && is_about(hold))
    }

    /// Where feedback waits for the deadline, reading it is as good as seeing the answer.
    pub fn counts_feedback_as_reveal(&self) -> bool {
        self.0.iter().any(|hold| hold.withholds_feedback)
    }

    pub fn withheld_questions(&self) -> Vec<i64> {
        self.0.iter().filter(|hold| hold.is_withheld).map(|hold| hold.question_id).collect()
    }

    pub fn access(&self, exercise: &str, question: Option<i64>) -> Result<Access> {
        match self.of_question(question) {
            _ if self.hides(exercise, question) => Err(Error::Forbidden("withheld")),
            _ if !self.0.iter().any(Hold::guards_answer) => Ok(Access::Whole),
            Some(own) if own.guards_answer() => Ok(Access::Verdict),
            _ => Err(Error::Forbidden("exercise-reserved")),
        }
    }

    /// The learner is about to see the answer, so no later try at it counts, not even after an extension.
    pub async fn note_reveal(&self, grader: &Grader, catalog: &Catalog) -> Result<()> {
        let sql = "INSERT INTO work (member_id, question_id, revealed) SELECT value ->> 0, value ->> 1, 1 FROM jsonb_each(?) WHERE true
                   ON CONFLICT DO UPDATE SET revealed = 1, saved = NULL";
        for hold in self.0.iter().filter(|hold| hold.has_opened && !hold.revealed) {
            // What was saved before the deadline was not written with the answer in view.
            answering::submit_overdue(grader, catalog, Scope::Member(hold.member_id)).await?;
            grader.database().write_batched(sql, json!([hold.member_id, hold.question_id])).await?;
        }
        Ok(())
    }
}

/// A timed assignment closes the playground while its clock runs.
pub async fn is_being_timed(database: &Database, user: Option<UserId>) -> sqlx::Result<bool> {
    let query = sqlx::query_scalar(
        "SELECT EXISTS (SELECT 1 FROM terms WHERE user_id = ? AND minutes IS NOT NULL AND started_at IS NOT NULL AND unixepoch() < closes_at)",
    );
    Ok(user.is_some() && query.bind(user).fetch_one(database.read()).await?)
}
