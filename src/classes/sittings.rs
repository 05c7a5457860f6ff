//! One member's view of one assignment: the times that hold for them, and their work so far.

use serde::{Deserialize, Serialize};
use serde_json::json;
use sqlx::types::Json;

use super::assignments::{MOST_TRIES, Question, Scores, Scoring, rounded};
use crate::{
    accounts::UserId,
    clock,
    database::Database,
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

macro_rules! select_terms {
    ($condition:literal) => {
        concat!(
            "SELECT terms.*, name AS class_name, time_zone FROM terms JOIN classes ON classes.id = class_id WHERE ",
            $condition
        )
    };
}

macro_rules! select_tasks {
    ($condition:literal) => {
        concat!(
            "SELECT id, exercise_id, concept, difficulty, points, dropped, first_score, best_score, last_score, points_given, variant_id,
                 coalesce(tries, 0) AS tries, last_attempt, revealed IS 1 AS revealed, saved
             FROM questions LEFT JOIN work ON question_id = id AND member_id = ? WHERE assignment_id = ? ",
            $condition
        )
    };
}

impl Task {
    /// A variant has none until it is first opened.
    pub fn exercise_id(&self) -> Option<&str> {
        self.question.exercise_id.as_deref().or(self.variant_id.as_deref())
    }

    pub fn state(&self) -> State {
        State::of(self.saved.is_some(), self.tries > 0)
    }
}

impl State {
    fn of(is_saved: bool, is_answered: bool) -> Self {
        match (is_saved, is_answered) {
            (true, _) => Self::Saved,
            (false, true) => Self::Answered,
            (false, false) => Self::New,
        }
    }
}

impl Terms {
    /// Missing for anyone but a member of the class.
    pub async fn find(database: &Database, user: UserId, assignment: i64) -> Result<Self> {
        let query = sqlx::query_as(select_terms!("user_id = ? AND assignment_id = ?"));
        query.bind(user).bind(assignment).fetch_optional(database.read()).await?.ok_or(Error::Missing)
    }

    pub async fn of_member(database: &Database, member: i64, assignment: i64) -> Result<Self> {
        let query = sqlx::query_as(select_terms!("member_id = ? AND assignment_id = ?"));
        query.bind(member).bind(assignment).fetch_optional(database.read()).await?.ok_or(Error::Missing)
    }

    /// By due time.
    pub async fn all_of(database: &Database, user: UserId) -> sqlx::Result<Vec<Self>> {
        sqlx::query_as(select_terms!("user_id = ? ORDER BY due_at, assignment_id"))
            .bind(user)
            .fetch_all(database.read())
            .await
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
        if task.revealed { 0 } else { (self.most_tries.unwrap_or(MOST_TRIES) - task.tries).max(0) }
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
        let query = sqlx::query_as(select_tasks!("AND NOT dropped ORDER BY position, id"));
        query.bind(self.member_id).bind(self.assignment_id).fetch_all(database.read()).await
    }

    pub async fn task(&self, database: &Database, question: i64) -> Result<Task> {
        let query = sqlx::query_as(select_tasks!("AND NOT dropped AND id = ?"));
        query
            .bind(self.member_id)
            .bind(self.assignment_id)
            .bind(question)
            .fetch_optional(database.read())
            .await?
            .ok_or(Error::Missing)
    }

    /// Each question's id and state, in order. It is one row, since every question's page needs it.
    pub async fn outline(&self, database: &Database) -> sqlx::Result<Vec<(i64, State)>> {
        let query = sqlx::query_scalar(
            "SELECT json_group_array(json_array(id, saved IS NOT NULL, coalesce(tries, 0)) ORDER BY position, id)
             FROM questions LEFT JOIN work ON question_id = id AND member_id = ? WHERE assignment_id = ? AND NOT dropped",
        );
        let Json(rows): Json<Vec<(i64, u8, i64)>> =
            query.bind(self.member_id).bind(self.assignment_id).fetch_one(database.read()).await?;
        Ok(rows.into_iter().map(|(id, saved, tries)| (id, State::of(saved > 0, tries > 0))).collect())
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
        database.write_batched(sql, json!([self.member_id, self.assignment_id])).await?;
        Ok(())
    }

    pub(super) async fn close_early(&self, database: &Database) -> sqlx::Result<()> {
        let sql = "INSERT INTO sittings (member_id, assignment_id, handed_in_at) SELECT value ->> 0, value ->> 1, unixepoch() FROM jsonb_each(?) WHERE true
                   ON CONFLICT DO UPDATE SET handed_in_at = coalesce(handed_in_at, unixepoch())";
        database.write_batched(sql, json!([self.member_id, self.assignment_id])).await.map(drop)
    }
}
