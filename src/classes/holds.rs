//! What a learner's assignments keep from them. Every route that can give a verdict or an answer asks here.

use serde_json::json;

use super::answering::{self, Scope};
use crate::{
    accounts::UserId,
    course::store::Catalog,
    database::{Database, lookup},
    error::{Error, Result},
    grading::Grader,
    progress::Withheld,
};

/// One of a learner's questions, and what it demands at this moment.
#[derive(sqlx::FromRow)]
pub struct Hold {
    pub assignment_id: i64,
    pub title: String,
    pub question_id: i64,
    pub next_question: Option<i64>,
    pub most_tries: Option<i64>,
    pub tries: i64,
    /// Being removed from the class lifts nothing, since one can be brought back.
    pub is_member: bool,
    member_id: i64,
    /// A variant has none until it is first opened.
    exercise_id: Option<String>,
    has_opened: bool,
    /// Its answers can still count.
    pub is_running: bool,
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

macro_rules! holds_where {
    ($next_question:literal, $condition:literal) => {
        lookup!(
            concat!(
                "terms.assignment_id, title, id AS question_id, most_tries, coalesce(tries, 0) AS tries, NOT removed AS is_member, terms.member_id,
                 coalesce(exercise_id, variant_id) AS exercise_id, opens_at <= unixepoch() OR tries IS NOT NULL AND tries > 0 AS has_opened,
                 unixepoch() < closes_at AND NOT dropped AND NOT removed AS is_running, withholds_feedback,
                 unixepoch() < released_at AS is_withheld, revealed IS 1 AS revealed, ", $next_question, " AS next_question"
            ),
            concat!(
                "terms ON user_id = given0 CROSS JOIN questions USING (assignment_id)
                 LEFT JOIN work ON work.member_id = terms.member_id AND question_id = id WHERE ", $condition
            )
        )
    };
    ($condition:literal) => {
        holds_where!(
            "(SELECT later.id FROM questions AS later WHERE later.assignment_id = questions.assignment_id AND NOT later.dropped
                 AND (later.position, later.id) > (questions.position, questions.id) ORDER BY later.position, later.id LIMIT 1)",
            $condition
        )
    };
}

impl Hold {
    pub fn tries_left(&self) -> i64 {
        super::assignments::tries_left(self.most_tries, self.tries, self.revealed)
    }

    fn guards_answer(&self) -> bool {
        self.has_opened && self.is_running && !self.revealed
    }

    fn reserves(&self) -> bool {
        self.guards_answer() || (self.has_opened && self.is_withheld)
    }
}

impl Holds {
    /// Those on one exercise, past ones too.
    pub async fn on(
        database: &Database,
        user: Option<UserId>,
        exercise: &str,
    ) -> sqlx::Result<Self> {
        let Some(user) = user else {
            return Ok(Self::default());
        };
        let sql = if crate::practice::is_generated(exercise) {
            holds_where!("exercise_id IS NULL AND variant_id = given1")
        } else {
            holds_where!("questions.exercise_id = given1")
        };
        database
            .look_up(sql, json!([user, exercise]))
            .await
            .map(Self)
    }

    /// Those of assignments that are still running or still withhold feedback.
    pub async fn in_force(database: &Database, user: Option<UserId>) -> sqlx::Result<Self> {
        let Some(user) = user else {
            return Ok(Self::default());
        };
        database
            .look_up(
                holds_where!("NULL", "unixepoch() < max(closes_at, released_at)"),
                json!([user]),
            )
            .await
            .map(Self)
    }

    /// The question in which alone the exercise can be answered for now.
    pub fn reserved_by(&self) -> Option<&Hold> {
        self.0.iter().find(|hold| hold.reserves())
    }

    pub fn is_free(&self, exercise: &str) -> bool {
        !self
            .0
            .iter()
            .any(|hold| hold.reserves() && hold.exercise_id.as_deref() == Some(exercise))
    }

    pub fn of_question(&self, question: Option<i64>) -> Option<&Hold> {
        self.0
            .iter()
            .find(|hold| Some(hold.question_id) == question)
    }

    /// Even an older attempt is hidden, since its verdict says as much about the exercise.
    pub fn hides(&self, exercise: &str) -> bool {
        self.0.iter().any(|hold| {
            hold.is_withheld && hold.has_opened && hold.exercise_id.as_deref() == Some(exercise)
        })
    }

    /// Where feedback waits for the deadline, reading it is as good as seeing the answer.
    pub fn counts_feedback_as_reveal(&self) -> bool {
        self.0.iter().any(|hold| hold.withholds_feedback)
    }

    /// The same as `hides`, for deriving progress.
    pub fn withheld(&self) -> Withheld {
        let withheld = || {
            self.0
                .iter()
                .filter(|hold| hold.is_withheld && hold.has_opened)
        };
        Withheld {
            exercises: withheld()
                .filter_map(|hold| hold.exercise_id.clone())
                .collect(),
            has_answers: withheld().any(|hold| hold.tries > 0),
        }
    }

    /// Giving up one question must not cost the learner another assignment's unawares.
    pub fn check_may_give_up(&self, question: Option<i64>) -> Result<()> {
        let is_needed_elsewhere = self.0.iter().any(|hold| {
            hold.guards_answer() && hold.tries_left() > 0 && Some(hold.question_id) != question
        });
        if is_needed_elsewhere {
            Err(Error::Forbidden("needed-elsewhere"))
        } else {
            Ok(())
        }
    }

    pub fn access(&self, exercise: &str, question: Option<i64>) -> Result<Access> {
        match self.of_question(question) {
            _ if self.hides(exercise) => Err(Error::Forbidden("withheld")),
            _ if !self.0.iter().any(Hold::guards_answer) => Ok(Access::Whole),
            Some(own) if own.guards_answer() => Ok(Access::Verdict),
            _ => Err(Error::Forbidden("exercise-reserved")),
        }
    }

    /// The learner is about to see the answer, so no later try at it counts, not even after an extension.
    pub async fn note_reveal(&self, grader: &Grader, catalog: &Catalog) -> Result<()> {
        let sql = "INSERT INTO work (member_id, question_id, revealed) SELECT value ->> 0, value ->> 1, 1 FROM jsonb_each(?) WHERE true
                   ON CONFLICT DO UPDATE SET revealed = 1, saved = NULL";
        for hold in self
            .0
            .iter()
            .filter(|hold| hold.has_opened && !hold.revealed)
        {
            // What was saved before the deadline was not written with the answer in view.
            answering::submit_overdue(grader, catalog, Scope::Member(hold.member_id)).await?;
            grader
                .database()
                .write_batched(sql, json!([hold.member_id, hold.question_id]))
                .await?;
        }
        Ok(())
    }
}

/// A timed assignment closes the playground while its clock runs.
pub async fn is_being_timed(database: &Database, user: Option<UserId>) -> sqlx::Result<bool> {
    let query = sqlx::query_scalar(
        "SELECT EXISTS (SELECT 1 FROM terms WHERE user_id = ? AND NOT removed AND minutes IS NOT NULL AND started_at IS NOT NULL AND unixepoch() < closes_at)",
    );
    Ok(user.is_some() && query.bind(user).fetch_one(database.read()).await?)
}
