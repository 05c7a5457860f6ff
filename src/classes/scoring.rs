//! How tries become points.

use serde::{Deserialize, Serialize};

use crate::{
    error::{Invalid, Result},
    text,
};

const MOST_POINTS: f64 = 1_000.0;

/// Which of a learner's tries at a question counts.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum Counted {
    #[default]
    Best,
    First,
    Last,
}

#[derive(Clone, Copy, Serialize, Deserialize, sqlx::FromRow)]
pub struct Scoring {
    pub counted: Counted,
    pub partial_credit: bool,
}

/// What one member's tries at a question came to. A score is from 0 to 1.
#[derive(Clone, Copy, Default, Deserialize, sqlx::FromRow)]
pub struct Scores {
    pub first_score: Option<f64>,
    pub best_score: Option<f64>,
    pub last_score: Option<f64>,
    /// Points given by the instructor, in place of what the tries earned.
    pub points_given: Option<f64>,
}

impl Scoring {
    /// The mark for a question that is worth `points`, if there is an answer or a mark by hand.
    pub fn earned(self, scores: Scores, points: f64) -> Option<f64> {
        scores.points_given.or(self.earned_by_tries(scores, points))
    }

    pub fn earned_by_tries(self, scores: Scores, points: f64) -> Option<f64> {
        let score = match self.counted {
            Counted::Best => scores.best_score,
            Counted::First => scores.first_score,
            Counted::Last => scores.last_score,
        }?;
        let share = if self.partial_credit {
            score
        } else {
            score.floor()
        };
        Some(rounded(points * share))
    }
}

/// Points to hundredths, so that what is shown adds up. Adding zero turns -0 into 0.
pub fn rounded(points: f64) -> f64 {
    (points * 100.0).round() / 100.0 + 0.0
}

/// The sum of some marks, or `None` if there are none.
pub fn total(marks: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    marks
        .flatten()
        .reduce(|sum, points| sum + points)
        .map(rounded)
}

/// Reads points as an instructor types them.
pub fn parse_points(typed: &str) -> Result<f64> {
    let points = text::decimal(typed).filter(|points| (0.0..=MOST_POINTS).contains(points));
    Ok(rounded(points.ok_or(Invalid::Points)?))
}

/// Points as both languages write them.
pub fn with_comma(points: f64) -> String {
    points.to_string().replace('.', ",")
}
