//! One member's view of one assignment: the times that hold for them, and their work so far.

use serde::{Deserialize, Serialize};
use serde_json::json;
use sqlx::types::Json;

use super::{
    assignments::{Question, tries_left},
    scoring::{Scores, Scoring, rounded},
};
use crate::{
    accounts::UserId,
    clock,
    database::{Database, lookup},
    error::{Error, Result, require},
    grading::Response,
    i18n::Lang,
};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Upcoming,
    /// It has a time limit, and the learner has not started the clock.
    Waiting,
    Open,
    Closed,
}

/// A row of the `terms` view, which holds the arithmetic of limits and extensions.
#[derive(sqlx::FromRow)]
pub struct Terms {
    pub assignment_id: i64,
    pub member_id: i64,
    pub user_id: Option<UserId>,
    pub class_name: String,
    pub time_zone: String,
    pub title: String,
    pub opens_at: i64,
    pub due_at: i64,
    pub minutes: Option<i64>,
    pub started_at: Option<i64>,
    /// When the learner's time is up.
    pub ends_at: i64,
    closes_at: i64,
    released_at: i64,
    pub most_tries: Option<i64>,
    pub withholds_feedback: bool,
    #[sqlx(flatten)]
    pub scoring: Scoring,
}

/// An answer that is saved and not yet submitted.
#[derive(Clone, Serialize, Deserialize)]
pub struct Saved {
    pub revision: i64,
    pub lang: Lang,
    pub response: Response,
}

/// A question, with one member's work on it.
#[derive(sqlx::FromRow)]
pub struct Task {
    #[sqlx(flatten)]
    pub question: Question,
    #[sqlx(flatten)]
    pub scores: Scores,
    pub variant_id: Option<String>,
    pub tries: i64,
    pub last_attempt: Option<i64>,
    pub(super) last_submission: Option<String>,
    pub revealed: bool,
    pub saved: Option<Json<Saved>>,
}

/// Where a question stands, which is all that the way between questions shows.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    New,
    Saved,
    Answered,
}

macro_rules! terms_columns {
    () => {
        "terms.assignment_id, terms.member_id, user_id, name AS class_name, time_zone, title, opens_at, due_at, minutes, started_at, ends_at,
         closes_at, released_at, most_tries, withholds_feedback, counted, partial_credit"
    };
}

macro_rules! terms_where {
    ($condition:literal) => {
        concat!(
            "terms ON NOT removed AND ",
            $condition,
            " CROSS JOIN classes ON classes.id = class_id"
        )
    };
}

macro_rules! task_columns {
    () => {
        "questions.id, exercise_id, revision_id, concept, difficulty, points, dropped, first_score, best_score, last_score, points_given, variant_id,
         coalesce(tries, 0) AS tries, last_attempt, last_submission, revealed IS 1 AS revealed, saved"
    };
}

/// All that one question's page is about.
#[derive(sqlx::FromRow)]
pub struct Seat {
    #[sqlx(flatten)]
    pub terms: Terms,
    #[sqlx(flatten)]
    pub task: Task,
}

macro_rules! seat_where {
    ($condition:literal) => {
        lookup!(
            concat!(terms_columns!(), ", ", task_columns!()),
            concat!(
                terms_where!($condition),
                " CROSS JOIN questions ON questions.id = given2 AND questions.assignment_id = terms.assignment_id AND NOT dropped
                  LEFT JOIN work ON work.member_id = terms.member_id AND question_id = questions.id"
            )
        )
    };
}

impl Seat {
    /// Missing for anyone but a member of the class.
    pub async fn find(
        database: &Database,
        user: UserId,
        assignment: i64,
        question: i64,
    ) -> Result<Self> {
        let sql = seat_where!("user_id = given0 AND terms.assignment_id = given1");
        database
            .look_up(sql, json!([user, assignment, question]))
            .await?
            .pop()
            .ok_or(Error::Missing)
    }

    pub async fn of_member(
        database: &Database,
        member: i64,
        assignment: i64,
        question: i64,
    ) -> Result<Self> {
        let sql = seat_where!("terms.member_id = given0 AND terms.assignment_id = given1");
        database
            .look_up(sql, json!([member, assignment, question]))
            .await?
            .pop()
            .ok_or(Error::Missing)
    }
}

impl Task {
    /// A variant has none until it is first opened.
    pub fn exercise_id(&self) -> Option<&str> {
        self.question
            .exercise_id
            .as_deref()
            .or(self.variant_id.as_deref())
    }

    pub fn state(&self) -> State {
        match (&self.saved, self.tries) {
            (Some(_), _) => State::Saved,
            (None, 0) => State::New,
            (None, _) => State::Answered,
        }
    }
}

impl Terms {
    /// Missing for anyone but a member of the class.
    pub async fn find(database: &Database, user: UserId, assignment: i64) -> Result<Self> {
        let sql = lookup!(
            terms_columns!(),
            terms_where!("user_id = given0 AND assignment_id = given1")
        );
        database
            .look_up(sql, json!([user, assignment]))
            .await?
            .pop()
            .ok_or(Error::Missing)
    }

    pub async fn of_member(database: &Database, member: i64, assignment: i64) -> Result<Self> {
        let sql = lookup!(
            terms_columns!(),
            terms_where!("member_id = given0 AND assignment_id = given1")
        );
        database
            .look_up(sql, json!([member, assignment]))
            .await?
            .pop()
            .ok_or(Error::Missing)
    }

    /// By due time.
    pub async fn all_of(database: &Database, user: UserId) -> sqlx::Result<Vec<Self>> {
        let sql = lookup!(
            terms_columns!(),
            concat!(
                terms_where!("user_id = given0"),
                " ORDER BY due_at, assignment_id"
            )
        );
        database.look_up(sql, json!([user])).await
    }

    pub fn stage(&self) -> Stage {
        let now = clock::now();
        match self.started_at {
            _ if now < self.opens_at => Stage::Upcoming,
            _ if now >= self.closes_at => Stage::Closed,
            None if self.minutes.is_some() => Stage::Waiting,
            _ => Stage::Open,
        }
    }

    pub fn is_withheld(&self) -> bool {
        clock::now() < self.released_at
    }

    /// The questions are secret until the learner's time starts.
    pub fn shows_questions(&self) -> bool {
        match self.stage() {
            Stage::Upcoming | Stage::Waiting => false,
            Stage::Open => true,
            Stage::Closed => self.minutes.is_none() || self.started_at.is_some(),
        }
    }

    pub fn tries_left(&self, task: &Task) -> i64 {
        tries_left(self.most_tries, task.tries, task.revealed)
    }

    pub fn check_open(&self) -> Result<()> {
        match self.stage() {
            Stage::Open => Ok(()),
            Stage::Closed => Err(Error::Forbidden("assignment-closed")),
            Stage::Upcoming | Stage::Waiting => Err(Error::Forbidden("assignment-not-started")),
        }
    }

    pub fn check_answerable(&self, task: &Task) -> Result<()> {
        self.check_open()?;
        require(!task.revealed, Error::Forbidden("answer-revealed"))?;
        require(self.tries_left(task) > 0, Error::Forbidden("no-tries-left"))
    }

    /// In order, without the dropped ones.
    pub async fn tasks(&self, database: &Database) -> sqlx::Result<Vec<Task>> {
        let sql = lookup!(
            task_columns!(),
            "questions ON assignment_id = given1 AND NOT dropped LEFT JOIN work ON question_id = id AND member_id = given0 ORDER BY position, id"
        );
        database
            .look_up(sql, json!([self.member_id, self.assignment_id]))
            .await
    }

    /// Each question's id and state, in order.
    pub async fn outline(&self, database: &Database) -> sqlx::Result<Vec<(i64, State)>> {
        // One row, since every question's page needs it and a row costs more than a value.
        let sql = lookup!(
            "(SELECT json_group_array(json_array(position, id, iif(saved IS NOT NULL, 'saved', iif(tries > 0, 'answered', 'new'))))
              FROM questions LEFT JOIN work ON question_id = id AND member_id = given0 WHERE assignment_id = given1 AND NOT dropped)",
            "(SELECT 1)"
        );
        type Placed = (i64, i64, State);
        let found: Option<(i64, Json<Vec<Placed>>)> = database
            .look_up(sql, json!([self.member_id, self.assignment_id]))
            .await?
            .pop();
        let mut rows = found.map(|(_, Json(rows))| rows).unwrap_or_default();
        rows.sort_unstable_by_key(|(position, id, _)| (*position, *id));
        Ok(rows.into_iter().map(|(_, id, state)| (id, state)).collect())
    }

    pub fn earned(&self, task: &Task) -> Option<f64> {
        self.scoring.earned(task.scores, task.question.points)
    }

    /// What was earned, and out of how much.
    pub fn total(&self, tasks: &[Task]) -> (f64, f64) {
        (
            rounded(tasks.iter().filter_map(|task| self.earned(task)).sum()),
            rounded(tasks.iter().map(|task| task.question.points).sum()),
        )
    }

    /// Starts the clock, once.
    pub async fn start(&self, database: &Database) -> Result<()> {
        if self.stage() != Stage::Waiting {
            return self.check_open();
        }
        let sql = "INSERT INTO sittings (member_id, assignment_id, started_at) SELECT value ->> 0, value ->> 1, unixepoch() FROM jsonb_each(?) WHERE true
                   ON CONFLICT DO UPDATE SET started_at = coalesce(started_at, unixepoch())";
        database
            .write_batched(sql, json!([self.member_id, self.assignment_id]))
            .await?;
        Ok(())
    }

    pub(super) async fn close_early(&self, database: &Database) -> sqlx::Result<()> {
        let sql = "INSERT INTO sittings (member_id, assignment_id, handed_in_at) SELECT value ->> 0, value ->> 1, unixepoch() FROM jsonb_each(?) WHERE true
                   ON CONFLICT DO UPDATE SET handed_in_at = coalesce(handed_in_at, unixepoch())";
        database
            .write_batched(sql, json!([self.member_id, self.assignment_id]))
            .await
            .map(drop)
    }
}
