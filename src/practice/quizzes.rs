//! The mixed quiz: ten fresh problems on ten concepts. Its answers are ordinary attempts.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use super::Generator;
use crate::{
    clock::{self, Time},
    course::Difficulty,
    database::Database,
    engine::teaching::Concept,
    error::{Result, Unknown},
    ids::{AttemptId, ExerciseId, QuizId, UserId},
    progress::Mastery,
};

pub const QUESTIONS: usize = 10;
/// The time for a timed quiz. Any other stays open for a day.
pub const MINUTES: i64 = 15;
/// The time that an answer on its way has to arrive.
const GRACE: SignedDuration = SignedDuration::from_secs(5);

#[derive(Serialize, Deserialize)]
pub struct Problem {
    pub concept: Concept,
    pub exercise: ExerciseId,
    #[serde(skip)]
    pub answer: Option<FirstAnswer>,
}

#[derive(Clone, sqlx::FromRow)]
pub struct FirstAnswer {
    exercise_id: ExerciseId,
    pub attempt: AttemptId,
    pub correct: bool,
}

#[derive(sqlx::FromRow)]
pub struct Quiz {
    #[sqlx(json)]
    pub problems: Vec<Problem>,
    pub timed: bool,
    pub ends_at: Time,
    /// Only later attempts are answers to it.
    after_attempt: AttemptId,
}

/// The problems for a new quiz, which grow harder towards its end.
pub async fn draw_problems(generator: &Generator<'_>, mastery: &Mastery) -> Result<Vec<Problem>> {
    let mut concepts = Concept::ALL;
    fastrand::shuffle(&mut concepts);
    let mut problems = Vec::new();
    for (index, concept) in concepts.into_iter().take(QUESTIONS).enumerate() {
        let difficulty = match index {
            0..4 => Difficulty::Easy,
            4..8 => Difficulty::Medium,
            _ => Difficulty::Hard,
        };
        let revision = generator
            .practice_problem(mastery, concept, Some(difficulty))
            .await?;
        problems.push(Problem {
            concept,
            exercise: revision.exercise.id.clone(),
            answer: None,
        });
    }
    Ok(problems)
}

pub async fn start(
    database: &Database,
    user: UserId,
    problems: &[Problem],
    timed: bool,
) -> sqlx::Result<QuizId> {
    let time = if timed {
        clock::minutes(MINUTES)
    } else {
        clock::DAY
    };
    let inserted = sqlx::query(
        "INSERT INTO quizzes (user_id, problems, timed, ends_at, after_attempt)
         VALUES (?, ?, ?, ?, (SELECT coalesce(max(id), 0) FROM attempts))",
    )
    .bind(user)
    .bind(Json(problems))
    .bind(timed)
    .bind(clock::now() + time)
    .execute(database.writer())
    .await?;
    Ok(inserted.last_insert_rowid().into())
}

impl Quiz {
    /// A quiz with its answers so far. Only its taker finds it.
    pub async fn find(database: &Database, user: UserId, id: QuizId) -> Result<Self> {
        let quiz = sqlx::query_as(
            "SELECT problems, timed, ends_at, after_attempt FROM quizzes WHERE id = ? AND user_id = ?",
        )
        .bind(id)
        .bind(user)
        .fetch_optional(database.reader())
        .await?;
        let mut quiz: Self = quiz.ok_or(Unknown::NotFound)?;
        let answers = quiz.first_answers(database, user).await?;
        for problem in &mut quiz.problems {
            problem.answer = answers
                .iter()
                .find(|answer| answer.exercise_id == problem.exercise)
                .cloned();
        }
        Ok(quiz)
    }

    async fn first_answers(
        &self,
        database: &Database,
        user: UserId,
    ) -> sqlx::Result<Vec<FirstAnswer>> {
        // SQLite takes the other columns from the row that has the minimum.
        sqlx::query_as(
            "SELECT exercise_id, min(attempts.id) AS attempt, correct
             FROM json_each(?) CROSS JOIN attempts ON user_id = ? AND exercise_id = value ->> 'exercise'
             WHERE attempts.id > ? AND created_at <= ?
             GROUP BY exercise_id",
        )
        .bind(Json(&self.problems))
        .bind(user)
        .bind(self.after_attempt)
        .bind(self.ends_at + GRACE)
        .fetch_all(database.reader())
        .await
    }

    /// The index of the problem to ask, unless the quiz is over.
    pub fn current(&self, now: Time) -> Option<usize> {
        if now >= self.ends_at {
            return None;
        }
        self.problems
            .iter()
            .position(|problem| problem.answer.is_none())
    }
}
