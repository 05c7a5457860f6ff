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

/// One marked answer to a question.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Try {
    /// From 0 to 1.
    pub score: f64,
    #[serde(default, skip_serializing_if = "Origin::is_submitted")]
    pub origin: Origin,
}

/// How an answer came to be marked.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// The learner sent it for feedback at once. Only these use up tries.
    #[default]
    Submitted,
    /// Results were withheld, and it was the last complete answer. It replaces all before it.
    Final,
    /// The same, but the learner had not pressed the button for it.
    LastSaved,
    /// It was half-built when the sitting ended. It never lowers a mark.
    Leftover,
}

/// One member's tries at a question, oldest first.
#[derive(Clone, Default, PartialEq, Serialize, sqlx::FromRow)]
pub struct Tries {
    #[sqlx(json, rename = "tries")]
    #[serde(rename = "tries")]
    pub all: Vec<Try>,
    /// How many there were when the instructor last allowed another.
    pub allowed_again_after: Option<u32>,
}

impl Origin {
    fn is_submitted(&self) -> bool {
        *self == Self::Submitted
    }

    /// Whether the learner did not send it, and so may go on with it if the sitting is reopened.
    pub fn is_by_the_clock(self) -> bool {
        matches!(self, Self::LastSaved | Self::Leftover)
    }
}

impl Tries {
    pub fn count(&self) -> u32 {
        self.all.len() as u32
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether any is more than a leftover.
    pub fn has_deliberate(&self) -> bool {
        self.all.iter().any(|it| it.origin != Origin::Leftover)
    }

    pub fn since_allowed_again(&self) -> &[Try] {
        &self.all[self.allowed_again_after.unwrap_or(0) as usize..]
    }

    /// Whether the instructor has allowed one more try, which has not been taken.
    pub fn has_unused_permission(&self) -> bool {
        let is_used = self
            .since_allowed_again()
            .iter()
            .any(|it| it.origin.is_submitted());
        self.allowed_again_after.is_some() && !is_used
    }

    /// Whether the mark could come from a try before the last. It does not depend on their scores.
    pub fn may_count_an_earlier(&self, rule: Counted) -> bool {
        let ends_in_a_try = self.all.last().is_some_and(|it| it.origin.is_submitted());
        rule != Counted::Last && ends_in_a_try && self.count() > 1
    }

    /// The index of the try that gives the mark.
    pub fn counted(&self, rule: Counted) -> Option<usize> {
        let is_final = |it: &Try| matches!(it.origin, Origin::Final | Origin::LastSaved);
        let start = self.all.iter().rposition(is_final).unwrap_or(0);
        let deliberate =
            (start..self.all.len()).filter(|index| self.all[*index].origin != Origin::Leftover);
        let fresh_start = self.allowed_again_after.unwrap_or(0) as usize;
        let first_afresh = deliberate.clone().find(|index| *index >= fresh_start);
        let chosen = match rule {
            Counted::Best => self.best_of(deliberate.clone()),
            Counted::First => first_afresh.or(deliberate.clone().next()),
            Counted::Last => deliberate.clone().next_back(),
        };
        if rule == Counted::First && first_afresh.is_some() {
            return chosen;
        }
        // A leftover stands in for the try that the learner had no time to send.
        let after_last = deliberate.clone().next_back().map_or(0, |index| index + 1);
        self.best_of(chosen.into_iter().chain(after_last..self.all.len()))
    }

    /// Whether a leftover with this score would give the mark.
    pub fn would_count(&self, score: f64, rule: Counted) -> bool {
        let mut with_it = self.clone();
        with_it.all.push(Try {
            score,
            origin: Origin::Leftover,
        });
        with_it.counted(rule) == Some(self.all.len())
    }

    /// Of equal scores, the earliest.
    fn best_of(&self, indexes: impl Iterator<Item = usize>) -> Option<usize> {
        indexes.reduce(|best, next| {
            if self.all[next].score > self.all[best].score {
                next
            } else {
                best
            }
        })
    }
}

impl Scoring {
    /// The mark for a question that is worth `most`, if there is a try or a mark by hand.
    pub fn earned(self, tries: &Tries, points_given: Option<f64>, most: f64) -> Option<f64> {
        // The question may have been worth more when they were given.
        let by_hand = points_given.map(|points| points.min(most));
        by_hand.or_else(|| {
            let counted = tries.all[tries.counted(self.counted)?];
            Some(self.points_for(counted.score, most))
        })
    }

    /// What a score earns in a question that is worth `most`.
    pub fn points_for(self, score: f64, most: f64) -> f64 {
        let share = if self.partial_credit {
            score
        } else {
            score.floor()
        };
        rounded(most * share)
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
