//! Where a learner stands, derived from their attempts.

use std::{collections::HashMap, sync::Arc};

use serde::Serialize;

use crate::{accounts::UserId, course::store::Revision, database::Database};

#[derive(Clone, Copy, Default, Serialize)]
pub struct Standing {
    pub attempts: i64,
    pub solved: bool,
    pub best_score: f64,
    pub first_try: bool,
}

/// By exercise.
#[derive(Default)]
pub struct Progress(HashMap<String, Standing>);

impl Progress {
    pub async fn of(database: &Database, user: Option<UserId>) -> sqlx::Result<Self> {
        let Some(user) = user else { return Ok(Self::default()) };
        let rows: Vec<(String, i64, bool, f64, bool)> = sqlx::query_as(
            "SELECT exercise_id, count(*), max(correct), max(score), min(id) IS min(id) FILTER (WHERE correct)
             FROM attempts WHERE user_id = ? GROUP BY exercise_id",
        )
        .bind(user)
        .fetch_all(database.read())
        .await?;
        let entry =
            |(id, attempts, solved, best_score, first_try)| (id, Standing { attempts, solved, best_score, first_try });
        Ok(Self(rows.into_iter().map(entry).collect()))
    }

    pub fn standing(&self, revision: &Revision) -> Standing {
        self.0.get(&revision.exercise.id).copied().unwrap_or_default()
    }

    pub fn count<'a>(
        &self,
        exercises: impl IntoIterator<Item = &'a Arc<Revision>>,
        counts: impl Fn(Standing) -> bool,
    ) -> usize {
        exercises.into_iter().filter(|revision| counts(self.standing(revision))).count()
    }

    pub fn attempts(&self) -> i64 {
        self.0.values().map(|standing| standing.attempts).sum()
    }

    /// The first unsolved exercise from the one last worked on, or else from the start.
    pub fn next<'a>(&self, exercises: &[&'a Arc<Revision>], last: Option<&str>) -> Option<&'a Arc<Revision>> {
        let from =
            exercises.iter().position(|revision| Some(revision.exercise.id.as_str()) == last).unwrap_or_default();
        exercises[from..].iter().chain(&exercises[..from]).copied().find(|revision| !self.standing(revision).solved)
    }
}
