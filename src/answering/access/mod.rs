//! What a learner may see and do, given the assignments that ask an exercise of them.
//!
//! Each such question has a *claim* on the exercise. The decisions are pure functions of the
//! claims, and `tests.rs` is their truth table.

#[cfg(test)]
mod tests;

use std::collections::HashMap;

use futures_util::future::try_join_all;

use crate::{
    classes::{
        sittings::{self, Sitting},
        work::{self, Work, WorkInSitting},
    },
    clock::Time,
    database::Database,
    error::Forbidden,
    grading::attempts::Attempt,
    ids::{ExerciseId, QuestionId, UserId},
    progress::folding::Withheld,
};

/// How much of one of their own attempts a learner may see. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    Nothing,
    /// Its score in lists and totals, but not beside what they answered.
    Score,
    /// What they answered, and why it is wrong.
    Verdict,
    /// Also hints, the valid orders and the stepper.
    Solution,
}

/// What one question demands of its exercise at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Demand {
    /// The assignment has not opened, so it must not even show that it asks the exercise.
    NotOpen,
    /// An answer can still count, so the right one is kept from the learner.
    Running,
    /// Results wait for the last sitting to end.
    Withheld,
    /// Nothing, for now. Seeing the answer is noted, in case the sitting is reopened.
    Over,
}

pub struct Claim {
    pub sitting: Sitting,
    pub work: Work,
    pub demand: Demand,
}

/// All claims on one exercise, for one learner.
#[derive(Default)]
pub struct Claims(Vec<Claim>);

/// The claims of a learner's unfinished assignments, by exercise.
#[derive(Default)]
pub struct AllClaims(HashMap<ExerciseId, Claims>);

impl Claim {
    pub fn new(sitting: Sitting, work: Work, now: Time) -> Self {
        // Moving the opening to a later time does not free a question that has been answered.
        let has_opened = now >= sitting.terms.opens_at || work.is_touched();
        let demand = if !has_opened {
            Demand::NotOpen
        } else if sitting.is_withheld(now) {
            // Being removed from the class lifts nothing, since one can be brought back.
            Demand::Withheld
        } else if can_still_count(&sitting, &work, now) && !work.record.revealed {
            Demand::Running
        } else {
            Demand::Over
        };
        Self {
            sitting,
            work,
            demand,
        }
    }

    fn is_of(&self, question: Option<QuestionId>) -> bool {
        Some(self.work.question.id) == question
    }
}

/// Whether a question is still part of a sitting that is not over.
pub fn can_still_count(sitting: &Sitting, work: &Work, now: Time) -> bool {
    !sitting.is_over(now) && !sitting.removed && !work.question.dropped
}

impl Claims {
    /// Loads the claims on an exercise, past ones too. Only an account can have any.
    pub async fn on(
        database: &Database,
        account: Option<UserId>,
        exercise: &ExerciseId,
        now: Time,
    ) -> sqlx::Result<Self> {
        let Some(account) = account else {
            return Ok(Self::default());
        };
        let found = work::store::on_exercise(database, account, exercise).await?;
        let claim = |WorkInSitting { sitting, work }| Claim::new(sitting, work, now);
        Ok(Self(found.into_iter().map(claim).collect()))
    }

    fn with(&self, demand: Demand) -> impl Iterator<Item = &Claim> {
        self.0.iter().filter(move |claim| claim.demand == demand)
    }

    fn any(&self, demand: Demand) -> bool {
        self.with(demand).next().is_some()
    }

    /// How much the learner may see of an attempt, which was made at this question or at none.
    pub fn visibility(&self, question: Option<QuestionId>, is_correct: bool) -> Visibility {
        // Even an older attempt is hidden, since its verdict says as much about the exercise.
        if self.any(Demand::Withheld) {
            return Visibility::Nothing;
        }
        if !self.any(Demand::Running) {
            return Visibility::Solution;
        }
        let is_own_question_running = self
            .with(Demand::Running)
            .any(|claim| claim.is_of(question));
        match (is_own_question_running, is_correct) {
            (true, true) => Visibility::Solution,
            (true, false) => Visibility::Verdict,
            (false, _) => Visibility::Score,
        }
    }

    /// The question in which alone the exercise can be answered for now.
    pub fn reserved_by(&self) -> Option<&Claim> {
        self.0
            .iter()
            .find(|claim| matches!(claim.demand, Demand::Running | Demand::Withheld))
    }

    /// Checks that the learner may give up a question's tries to see its answer.
    pub fn check_may_give_up(&self, question: Option<QuestionId>) -> Result<(), Forbidden> {
        // It must not cost them another assignment's tries unawares.
        let is_needed_elsewhere = self
            .with(Demand::Running)
            .any(|claim| !claim.is_of(question) && claim.work.tries_left(&claim.sitting) > 0);
        if is_needed_elsewhere {
            Err(Forbidden::NeededElsewhere)
        } else {
            Ok(())
        }
    }

    /// How many tries the learner loses by seeing the solution now.
    pub fn tries_at_stake(&self) -> u32 {
        self.with(Demand::Running)
            .map(|claim| claim.work.tries_left(&claim.sitting))
            .sum()
    }

    /// Whether reading an attempt's verdict closes its question for good. It does where that
    /// verdict cost no try: after withheld results, and for an answer that the clock took.
    pub fn verdict_reveals(&self, attempt: &Attempt) -> bool {
        let withholds = |claim: &Claim| claim.sitting.terms.withholds_feedback;
        self.0.iter().any(withholds) || self.is_by_the_clock(attempt)
    }

    fn is_by_the_clock(&self, attempt: &Attempt) -> bool {
        let claim = self.of_question(attempt.question_id);
        let the_try = claim
            .zip(attempt.try_number)
            .and_then(|(claim, number)| claim.work.record.tries.all.get(number as usize - 1));
        the_try.is_some_and(|it| it.origin.is_by_the_clock())
    }

    /// How much the learner may see of a stored attempt.
    pub fn visibility_of(&self, attempt: &Attempt) -> Visibility {
        // An answer that cost no try gets no feedback while its question is running.
        let question = if self.is_by_the_clock(attempt) {
            None
        } else {
            attempt.question_id
        };
        self.visibility(question, attempt.verdict.correct)
    }

    /// The questions at which no later try counts once the learner has seen the answer.
    pub fn forfeited_by_reveal(&self) -> impl Iterator<Item = &Claim> {
        self.0
            .iter()
            .filter(|claim| claim.demand != Demand::NotOpen && !claim.work.record.revealed)
    }

    pub fn of_question(&self, question: Option<QuestionId>) -> Option<&Claim> {
        self.0.iter().find(|claim| claim.is_of(question))
    }
}

impl AllClaims {
    pub async fn of(database: &Database, account: Option<UserId>, now: Time) -> sqlx::Result<Self> {
        let mut all = Self::default();
        let Some(account) = account else {
            return Ok(all);
        };
        let mut unfinished = sittings::store::of_user(database, account).await?;
        unfinished.retain(|sitting| !sitting.is_over(now) || sitting.is_withheld(now));
        // Reads that wait together share one statement.
        let reads = unfinished
            .iter()
            .map(|sitting| work::store::of_sitting(database, sitting));
        for (sitting, all_work) in unfinished.iter().zip(try_join_all(reads).await?) {
            for work in all_work {
                if let Some(exercise) = work.exercise_id().cloned() {
                    all.0.entry(exercise).or_default().0.push(Claim::new(
                        sitting.clone(),
                        work,
                        now,
                    ));
                }
            }
        }
        Ok(all)
    }

    pub fn on(&self, exercise: &ExerciseId) -> &Claims {
        static NONE: Claims = Claims(Vec::new());
        self.0.get(exercise).unwrap_or(&NONE)
    }

    /// Whether the learner may see the mark of a question.
    pub fn shows_mark(&self, sitting: &Sitting, work: &Work, now: Time) -> bool {
        // Another assignment may be withholding the same exercise. A try made since that one opened
        // would tell whether its answer is right, while an earlier one tells nothing new.
        let would_tell = |claim: &Claim| {
            let Sitting {
                terms, class_time, ..
            } = &claim.sitting;
            work.record.last_try_at > Some(terms.opens_at.max(class_time.published_at))
        };
        let is_hidden = |exercise| self.on(exercise).with(Demand::Withheld).any(would_tell);
        !sitting.is_withheld(now) && !work.exercise_id().is_some_and(is_hidden)
    }

    /// What must be left out of the learner's progress.
    pub fn withheld(&self) -> Withheld {
        let mut withheld = Withheld::default();
        for (exercise, claims) in &self.0 {
            for claim in claims.with(Demand::Withheld) {
                withheld.exercises.insert(exercise.clone());
                withheld.has_answers |= !claim.work.record.tries.is_empty();
            }
        }
        withheld
    }
}
