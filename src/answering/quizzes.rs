//! Taking a quiz: one question at a time, and the verdicts at its end.

use serde::Serialize;

use super::{
    Asked, Submission,
    exercises::{self, Accept},
    practice::own_progress,
    user_or_guest,
};
pub use crate::practice::quizzes::{MINUTES, QUESTIONS};
use crate::{
    clock::{self, Time},
    engine::teaching::Concept,
    error::{Result, Unknown},
    ids::{AttemptId, QuizId},
    practice::quizzes::{self, Problem, Quiz},
    site::{Caller, Site},
};

pub enum QuizState {
    Asking(QuizQuestion),
    Finished(Vec<ProblemResult>),
}

pub struct QuizQuestion {
    pub asked: Asked,
    /// From 1.
    pub number: usize,
    pub count: usize,
    /// Set in a timed quiz.
    pub ends_at: Option<Time>,
}

/// How one problem went. One that time ran out on has no attempt.
#[derive(Serialize)]
pub struct ProblemResult {
    pub concept: Concept,
    pub attempt: Option<AttemptId>,
    pub correct: Option<bool>,
}

impl ProblemResult {
    fn of(problem: &Problem) -> Self {
        Self {
            concept: problem.concept,
            attempt: problem.answer.as_ref().map(|answer| answer.attempt),
            correct: problem.answer.as_ref().map(|answer| answer.correct),
        }
    }
}

/// The concepts of the problems that were answered wrongly, in teaching order.
pub fn weak_concepts(results: &[ProblemResult]) -> Vec<Concept> {
    let missed = results
        .iter()
        .filter(|result| result.correct == Some(false));
    let mut concepts: Vec<Concept> = missed.map(|result| result.concept).collect();
    concepts.sort();
    concepts
}

pub async fn start(site: &Site, caller: &Caller, timed: bool) -> Result<QuizId> {
    for _ in 0..QUESTIONS {
        site.limits.practice.check(caller.address)?;
    }
    let mastery = own_progress(site, caller).await?.progress.mastery;
    let problems = quizzes::draw_problems(&site.generator(), &mastery).await?;
    let user = user_or_guest(site, caller).await?;
    Ok(quizzes::start(&site.database, user, &problems, timed).await?)
}

async fn find(site: &Site, caller: &Caller, id: QuizId) -> Result<Quiz> {
    Quiz::find(
        &site.database,
        caller.user_id().ok_or(Unknown::NotFound)?,
        id,
    )
    .await
}

pub async fn open(site: &Site, caller: &Caller, id: QuizId) -> Result<QuizState> {
    let quiz = find(site, caller, id).await?;
    let Some(index) = quiz.current(clock::now()) else {
        return Ok(QuizState::Finished(
            quiz.problems.iter().map(ProblemResult::of).collect(),
        ));
    };
    Ok(QuizState::Asking(QuizQuestion {
        asked: exercises::read(site, caller, &quiz.problems[index].exercise).await?,
        number: index + 1,
        count: quiz.problems.len(),
        ends_at: quiz.timed.then_some(quiz.ends_at),
    }))
}

/// Answers the question with this number, from 1.
pub async fn answer(
    site: &Site,
    caller: &Caller,
    id: QuizId,
    number: usize,
    submission: &Submission,
) -> Result<()> {
    let quiz = find(site, caller, id).await?;
    let problem = number
        .checked_sub(1)
        .and_then(|index| quiz.problems.get(index));
    let exercise = &problem.ok_or(Unknown::NotFound)?.exercise;
    exercises::answer(site, caller, exercise, submission, Accept::Complete).await?;
    Ok(())
}
