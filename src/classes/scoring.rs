//! How tries become points.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

const MOST_POINTS: f64 = 1_000.0;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum Counted {
    #[default]
    Best,
    First,
    Last,
}

#[derive(Clone, Copy, Serialize, sqlx::FromRow)]
pub struct Scoring {
    pub counted: Counted,
    pub partial_credit: bool,
}

/// What one member's tries at a question came to.
#[derive(Clone, Copy, Default, Deserialize, sqlx::FromRow)]
pub struct Scores {
    pub first_score: Option<f64>,
    pub best_score: Option<f64>,
    pub last_score: Option<f64>,
    /// By the instructor, in place of what the tries earned.
    pub points_given: Option<f64>,
}

/// Marks are kept to hundredths, so that what is shown adds up.
pub fn rounded(points: f64) -> f64 {
    (points * 100.0).round() / 100.0 + 0.0
}

impl Scoring {
    /// `None` if there has been neither an answer nor a mark.
    pub fn earned(self, scores: Scores, points: f64) -> Option<f64> {
        let score = match self.counted {
            Counted::Best => scores.best_score,
            Counted::First => scores.first_score,
            Counted::Last => scores.last_score,
        };
        scores.points_given.or(score.map(|score| {
            rounded(
                points
                    * if self.partial_credit {
                        score
                    } else {
                        score.floor()
                    },
            )
        }))
    }
}

pub fn checked_points(points: Option<f64>) -> Result<f64> {
    points
        .filter(|points| (0.0..=MOST_POINTS).contains(points))
        .map(rounded)
        .ok_or(Error::Invalid("points"))
}
