//! What a run prints, and how a line of an answer is compared with a printed line.

use serde::{Deserialize, Serialize};

/// The text that stands for a printed value which no one can predict, such as a duration.
pub const PLACEHOLDER: &str = "‹…›";

/// One way in which a program can run to its end.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Order {
    /// The lines that a terminal shows, from both streams. They are what is graded.
    pub output: Vec<String>,
    pub exit_code: u8,
    /// The lines of standard output alone.
    pub lines: Vec<String>,
    /// The Node lines (major versions) that can print it.
    pub node: Vec<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crash: Option<Crash>,
}

/// The uncaught error that ends a run. It is not graded, and QuickJS may word it unlike V8.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Crash {
    pub error: String,
    /// The source line, or 0 if it is not known.
    pub line: u32,
}

impl Order {
    /// The lines that an answer has to give: blank ones are not graded.
    pub fn graded(&self) -> impl Iterator<Item = &str> {
        self.output
            .iter()
            .map(String::as_str)
            .filter(|line| !is_blank(line))
    }
}

pub fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// Removes what typing changes: outer spaces and the kind of apostrophe.
pub fn normalize(line: &str) -> String {
    line.trim().replace(['’', 'ʼ'], "'")
}

/// Whether `given` is the `printed` line, both normalized. A placeholder matches any number or path.
pub fn matches(printed: &str, given: &str) -> bool {
    if printed == given {
        return true;
    }
    let Some((head, pattern)) = printed.split_once(PLACEHOLDER) else {
        return false;
    };
    let Some(mut rest) = given.strip_prefix(head) else {
        return false;
    };
    let mut literals = pattern.split(PLACEHOLDER).peekable();
    while let Some(literal) = literals.next() {
        // The earliest match leaves the most for what follows, so there is no need to backtrack.
        let Some((_, in_value)) = rest.split_once(is_sign_of_value) else {
            return false;
        };
        rest = in_value;
        if literals.peek().is_none() {
            return rest.ends_with(literal);
        }
        let Some((_, after)) = rest.split_once(literal) else {
            return false;
        };
        rest = after;
    }
    false
}

/// Whether this character shows a number, a path, or the placeholder itself.
fn is_sign_of_value(character: char) -> bool {
    character.is_ascii_digit() || character == '/' || character == '…'
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_placeholder_matches_any_value_and_no_label() {
        assert!(matches("took ‹…› ms of ‹…›", "took 12.5 ms of 100"));
        assert!(matches("‹…› start", "10:41:07 PM start"));
        assert!(matches("took ‹…› ms", "took ‹…› ms"));
        assert!(!matches("took ‹…› ms", "took  ms"));
        assert!(!matches("‹…›", "start"));
        assert!(!matches("‹…› start", "12 end"));
    }
}
