//! Grades an answer against orders that are already known. No JavaScript runs here.

use serde::{Deserialize, Serialize};

use super::output::{Order, is_blank, matches, normalize};

/// A prediction of a program's output.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Answer {
    pub lines: Vec<String>,
    /// The predicted exit code, which is checked only if given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<u8>,
}

impl Answer {
    /// An answer that says nothing about the exit code.
    pub fn from_lines(lines: Vec<String>) -> Self {
        Self {
            lines,
            exit_code: None,
        }
    }

    /// The lines as they are compared: normalized, and without blank ones.
    pub fn graded(&self) -> Vec<String> {
        self.lines
            .iter()
            .filter(|line| !is_blank(line))
            .map(|line| normalize(line))
            .collect()
    }

    /// Turns an index among the graded lines into one among the lines as given.
    pub fn index_of_graded(&self, graded: usize) -> usize {
        let mut graded_lines = self
            .lines
            .iter()
            .enumerate()
            .filter(|(_, line)| !is_blank(line));
        graded_lines
            .nth(graded)
            .map_or(self.lines.len(), |(index, _)| index)
    }
}

/// How right an answer is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    /// The credit, from 0 to 1.
    pub score: f64,
    /// The index of the first line that cannot come where it stands, or the number of lines if the
    /// answer stops too soon or only its ending is wrong. `None` for a valid answer.
    pub first_wrong: Option<usize>,
}

impl Grade {
    pub const VALID: Self = Self {
        score: 1.0,
        first_wrong: None,
    };

    pub fn is_valid(self) -> bool {
        self.first_wrong.is_none()
    }
}

/// Grades an answer against the nearest of the orders. Credit is `(n - d) / n`, for `d` insertions
/// and deletions to an order of `n` lines.
pub fn grade<'a>(orders: impl IntoIterator<Item = &'a Order>, answer: &Answer) -> Grade {
    let given = answer.graded();
    let mut score = 0.0_f64;
    let mut valid_prefix = 0;
    for order in orders {
        let printed: Vec<String> = order.graded().map(normalize).collect();
        let wrong_ending =
            usize::from(answer.exit_code.is_some_and(|code| code != order.exit_code));
        let prefix = printed
            .iter()
            .zip(&given)
            .take_while(|(printed, given)| matches(printed, given))
            .count();
        let common = prefix + longest_common_subsequence(&printed[prefix..], &given[prefix..]);
        let distance = printed.len() + given.len() - 2 * common + wrong_ending;
        if distance == 0 {
            return Grade::VALID;
        }
        let size = (printed.len() + wrong_ending).max(1);
        score = score.max(size.saturating_sub(distance) as f64 / size as f64);
        valid_prefix = valid_prefix.max(prefix);
    }
    Grade {
        score,
        first_wrong: Some(answer.index_of_graded(valid_prefix)),
    }
}

fn longest_common_subsequence(printed: &[String], given: &[String]) -> usize {
    let mut row = vec![0; given.len() + 1];
    for line in printed {
        let mut diagonal = 0;
        for (column, candidate) in given.iter().enumerate() {
            let best = if matches(line, candidate) {
                diagonal + 1
            } else {
                row[column].max(row[column + 1])
            };
            diagonal = row[column + 1];
            row[column + 1] = best;
        }
    }
    row[given.len()]
}
