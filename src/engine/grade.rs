//! Marking an answer against orders that are already known. No JavaScript runs here.

use serde::{Deserialize, Serialize};

use super::output::{Order, is_blank, matches, normalize};

/// A prediction of a program's output.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Answer {
    pub lines: Vec<String>,
    /// Checked only if given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<u8>,
}

impl Answer {
    /// The lines as they are compared.
    pub fn graded(&self) -> Vec<String> {
        self.lines
            .iter()
            .filter(|line| !is_blank(line))
            .map(|line| normalize(line))
            .collect()
    }

    /// Turns an index among the graded lines into one among the lines as given.
    pub fn index_of_graded(&self, graded: usize) -> usize {
        let mut filled = self
            .lines
            .iter()
            .enumerate()
            .filter(|(_, line)| !is_blank(line));
        filled
            .nth(graded)
            .map_or(self.lines.len(), |(index, _)| index)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    /// From 0 to 1.
    pub score: f64,
    /// The first line that cannot come where it stands; the number of lines if the answer stops
    /// too soon or only its ending is wrong. `None` for a valid answer.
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

/// Credit is `(n - d) / n`, for `d` insertions and deletions to the nearest order, of `n` lines.
pub fn grade<'a>(orders: impl IntoIterator<Item = &'a Order>, answer: &Answer) -> Grade {
    let given = answer.graded();
    let (mut score, mut valid_prefix) = (0.0_f64, 0);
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
            diagonal = std::mem::replace(&mut row[column + 1], best);
        }
    }
    row[given.len()]
}
