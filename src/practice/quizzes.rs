//! The mixed quiz: ten fresh problems on ten concepts. Its answers are ordinary attempts.

use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use crate::{
    accounts::UserId,
    clock::{self, DAY},
    database::Database,
    engine::teaching::Concept,
    error::{Error, Result},
    grading::Grader,
    progress::Mastery,
};

pub const QUESTIONS: usize = 10;
pub const MINUTES: i64 = 15;
/// For an answer that was on its way.
const GRACE_SECONDS: i64 = 5;

#[derive(Serialize, Deserialize)]
pub struct Problem {
    pub concept: Concept,
    pub exercise: String,
    /// The attempt and whether it was right.
    #[serde(skip)]
    pub answer: Option<(i64, bool)>,
}

pub struct Quiz {
    pub problems: Vec<Problem>,
    pub timed: bool,
    pub ends_at: i64,
}

/// Returns its id.
pub async fn start(grader: &Grader, user: UserId, mastery: &Mastery, timed: bool) -> Result<i64> {
    let mut concepts = Concept::ALL;
    fastrand::shuffle(&mut concepts);
    let mut problems = Vec::new();
    for (index, concept) in concepts.into_iter().take(QUESTIONS).enumerate() {
        let difficulty = (1 + index / 4) as u8;
        let revision = super::fresh_problem(grader, mastery, concept, Some(difficulty)).await?;
        problems.push(Problem {
            concept,
            exercise: revision.exercise.id.clone(),
            answer: None,
        });
    }
    let insert = sqlx::query(
        "INSERT INTO quizzes (user_id, problems, timed, ends_at, after_attempt) VALUES (?, ?, ?, unixepoch() + ?, (SELECT coalesce(max(id), 0) FROM attempts))",
    );
    let insert = insert
        .bind(user)
        .bind(Json(problems))
        .bind(timed)
        .bind(if timed { MINUTES * 60 } else { DAY });
    Ok(insert
        .execute(grader.database().writer())
        .await?
        .last_insert_rowid())
}

impl Quiz {
    /// Missing for anyone but its taker.
    pub async fn find(database: &Database, user: Option<UserId>, id: i64) -> Result<Self> {
        let query = sqlx::query_as(
            "SELECT problems, timed, ends_at FROM quizzes WHERE id = ? AND user_id = ?",
        );
        let (Json(mut problems), timed, ends_at): (Json<Vec<Problem>>, bool, i64) = query
            .bind(id)
            .bind(user)
            .fetch_optional(database.read())
            .await?
            .ok_or(Error::Missing)?;
        let answers: Vec<(String, i64, bool)> = sqlx::query_as(
            "SELECT exercise_id, min(attempts.id), correct FROM quizzes, json_each(problems)
             CROSS JOIN attempts ON attempts.user_id = quizzes.user_id AND exercise_id = value ->> 'exercise'
             WHERE quizzes.id = ? AND attempts.id > after_attempt AND created_at <= ends_at + ? GROUP BY exercise_id",
        )
        .bind(id)
        .bind(GRACE_SECONDS)
        .fetch_all(database.read())
        .await?;
        for problem in &mut problems {
            problem.answer = answers
                .iter()
                .find(|(exercise, ..)| *exercise == problem.exercise)
                .map(|(_, attempt, correct)| (*attempt, *correct));
        }
        Ok(Self {
            problems,
            timed,
            ends_at,
        })
    }

    /// The index of the question to ask, unless the quiz is over.
    pub fn current(&self) -> Option<usize> {
        self.problems
            .iter()
            .position(|problem| problem.answer.is_none())
            .filter(|_| clock::now() < self.ends_at)
    }

    /// In teaching order. A question that time ran out on tells nothing.
    pub fn weak_concepts(&self) -> Vec<Concept> {
        let missed = |concept: &Concept| {
            self.problems.iter().any(|problem| {
                problem.concept == *concept && matches!(problem.answer, Some((_, false)))
            })
        };
        Concept::ALL.into_iter().filter(missed).collect()
    }
}
