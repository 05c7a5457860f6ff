//! How a response was judged, and why.

use serde::{Deserialize, Serialize};

use crate::engine::{Answer, Order, teaching::Statement};

#[derive(Clone, sqlx::FromRow)]
pub struct Verdict {
    pub correct: bool,
    /// From 0 to 1.
    pub score: f64,
    #[sqlx(json)]
    pub feedback: Feedback,
}

/// The reasons for a verdict. They are in no language, so that they can be read in either.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Feedback {
    /// The index of the first wrong line, or the number of lines if the answer stops too soon or
    /// ends wrongly.
    pub first_wrong: Option<usize>,
    pub reasons: Vec<Statement>,
    pub misconceptions: Vec<String>,
    /// The misconceptions that this right answer rules out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub refuted: Vec<String>,
    /// Whether each option or line was dealt with rightly.
    #[serde(rename = "marks")]
    pub parts_right: Vec<bool>,
    /// An order that a `fix` answer still lets the program print.
    pub counter_example: Option<Order>,
    /// The index of the candidate program that it is about, under the name that it is stored by.
    #[serde(rename = "variant")]
    pub candidate: usize,
    /// An impossible order that the engine has yet to explain. Statements find it by this name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unexplained: Option<Answer>,
}

impl Verdict {
    /// The verdict on these lines when the ending that was asked for is missing.
    pub(super) fn without_ending(mut self, lines: usize) -> Self {
        if self.correct {
            self.feedback = Feedback {
                first_wrong: Some(lines),
                reasons: vec![Statement::new("ending-left-open")],
                ..Feedback::default()
            };
        }
        self.correct = false;
        self.score = self.score * lines as f64 / (lines + 1) as f64;
        self
    }
}

impl Feedback {
    /// The rule that says most about the mistake.
    pub fn rule(&self) -> Option<&str> {
        let mut rules = self.reasons.iter().map(|reason| reason.rule.as_str());
        rules.rfind(|rule| *rule != "needs-stall")
    }
}

/// A score as a percentage, which is never 100 for an answer with a mistake.
pub fn percent(score: f64) -> u8 {
    if score >= 1.0 {
        100
    } else {
        ((score * 100.0).round() as u8).min(99)
    }
}
