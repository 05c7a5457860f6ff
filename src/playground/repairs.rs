//! Undoes what pasting does to a program.

use serde::{Deserialize, Serialize};

use crate::engine::Cause;

const FENCE: &str = "```";

/// A one-click change to a pasted program.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Repair {
    Fences,
    Quotes,
    Alert,
}

impl Repair {
    /// The repairs that would change the source, given why it was refused, if it was.
    pub fn offered(source: &str, refused_for: Option<Cause>) -> Vec<Self> {
        // A fence parses as a template, so it may not be refused.
        // A curly quote is fine inside a string.
        let wanted = |repair: &Self| match repair {
            Self::Fences => true,
            Self::Quotes => refused_for == Some(Cause::Syntax),
            Self::Alert => matches!(refused_for, Some(Cause::Dialog | Cause::Browser)),
        };
        [Self::Fences, Self::Quotes, Self::Alert]
            .into_iter()
            .filter(wanted)
            .filter(|repair| repair.apply(source) != source)
            .collect()
    }

    pub fn apply(self, source: &str) -> String {
        match self {
            Self::Fences => without_fences(source),
            Self::Quotes => with_straight_quotes(source),
            Self::Alert => with_console_log(&source.replace("window.alert", "alert")),
        }
    }
}

/// Keeps what lies inside the fences, and drops the prose around them.
fn without_fences(source: &str) -> String {
    let is_fence = |line: &&str| line.trim_start().starts_with(FENCE);
    let lines: Vec<&str> = source.lines().collect();
    let parts: Vec<&[&str]> = lines.split(is_fence).collect();
    match parts.len() {
        1 => source.to_owned(),
        2 => parts.concat().join("\n"),
        _ => parts
            .into_iter()
            .skip(1)
            .step_by(2)
            .flatten()
            .copied()
            .collect::<Vec<_>>()
            .join("\n"),
    }
}

/// Undoes what word processors and web pages do to code. Strings in straight quotes stay as they are.
fn with_straight_quotes(source: &str) -> String {
    let source = source
        .replace("&gt;", ">")
        .replace("&lt;", "<")
        .replace("&quot;", "\"")
        .replace("&#39;", "'")
        .replace("&amp;", "&");
    let letters: Vec<char> = source
        .chars()
        .filter(|letter| !matches!(letter, '\u{200b}' | '\u{2060}' | '\u{ad}'))
        .collect();
    let is_letter = |index: usize| {
        letters
            .get(index)
            .is_some_and(|letter| letter.is_alphabetic())
    };
    // The quote that opened the current string: as it is written, and straightened.
    let mut open: Option<(char, char)> = None;
    let mut repaired = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let straight = match letter {
            // The apostrophe inside a Ukrainian word stays.
            '’' if index > 0 && is_letter(index - 1) && is_letter(index + 1) => letter,
            '‘' | '’' | '‚' => '\'',
            '“' | '”' | '„' | '«' | '»' => '"',
            other => other,
        };
        let escaped = index > 0 && letters[index - 1] == '\\';
        let is_delimiter = match open {
            None => "'\"`".contains(straight),
            Some((written, quote)) => {
                !escaped && straight == quote && (letter == quote || written != quote)
            }
        };
        repaired.push(if is_delimiter { straight } else { letter });
        open = match open {
            None => is_delimiter.then_some((letter, straight)),
            Some((_, quote)) if is_delimiter || (letter == '\n' && quote != '`') => None,
            Some(_) => open,
        };
    }
    repaired
}

/// Also where `alert` is passed as a callback.
fn with_console_log(source: &str) -> String {
    let is_part_of_name = |letter: char| letter.is_alphanumeric() || "_$.'\"`".contains(letter);
    let mut repaired = source.to_owned();
    for (start, word) in source.rmatch_indices("alert") {
        let after = source[start + word.len()..].trim_start_matches(' ');
        if !source[..start].ends_with(is_part_of_name) && after.starts_with(['(', ')', ',']) {
            repaired.replace_range(start..start + word.len(), "console.log");
        }
    }
    repaired
}
