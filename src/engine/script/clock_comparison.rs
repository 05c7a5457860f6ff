//! Compares one step as it ran under different clocks: a number that differs becomes a
//! placeholder, a busy-wait gets its length, and any other difference is refused.

use super::effect::{Effect, Span};
use crate::engine::output::PLACEHOLDER;

/// A difference between the runs that cannot be graded.
pub struct Divergence {
    /// The source line, or 0.
    pub line: u32,
}

const UNKNOWN_LINE: Divergence = Divergence { line: 0 };

fn is_timing(effect: &Effect) -> bool {
    matches!(
        effect,
        Effect::Work(_)
            | Effect::ClockRead { .. }
            | Effect::UnmeasuredWait { .. }
            | Effect::BusyWait { .. }
    )
}

/// Checks that the two runs did the same, and puts placeholders into `early`'s prints.
pub fn merge_late(early: &mut [Effect], late: &[Effect]) -> Result<(), Divergence> {
    let mut late = late.iter().filter(|effect| !is_timing(effect));
    for effect in early.iter_mut().filter(|effect| !is_timing(effect)) {
        match (effect, late.next()) {
            (Effect::Print { text, line, .. }, Some(Effect::Print { text: other, .. })) => {
                *text = mask_numbers(text, other).ok_or(Divergence { line: *line })?;
            }
            (Effect::Exit { code, .. }, Some(Effect::Exit { code: other, .. }))
                if code == other => {}
            (effect, Some(other)) if effect == other => {}
            (Effect::Print { line, .. } | Effect::Scheduled { line, .. }, _) => {
                return Err(Divergence { line: *line });
            }
            _ => return Err(UNKNOWN_LINE),
        }
    }
    if late.next().is_some() {
        return Err(UNKNOWN_LINE);
    }
    Ok(())
}

/// A number, with the text before it. Either can be empty.
#[derive(PartialEq)]
struct Piece<'a> {
    words: &'a str,
    number: &'a str,
}

/// Cuts the first piece off `text`.
fn take_piece<'a>(text: &mut &'a str) -> Piece<'a> {
    let start = text
        .find(|c: char| c.is_ascii_digit())
        .unwrap_or(text.len());
    let (words, rest) = text.split_at(start);
    let end = rest
        .find(|c: char| !c.is_ascii_digit() && c != '.')
        .unwrap_or(rest.len());
    let number = rest[..end].trim_end_matches('.');
    *text = &rest[number.len()..];
    Piece { words, number }
}

/// The text with a placeholder for each number that differs. `None` if anything else does.
fn mask_numbers(mut early_text: &str, mut late_text: &str) -> Option<String> {
    if early_text == late_text {
        return Some(early_text.to_owned());
    }
    let mut masked = String::new();
    while !early_text.is_empty() || !late_text.is_empty() {
        let early = take_piece(&mut early_text);
        let late = take_piece(&mut late_text);
        if early == late {
            // The fields of a time make one value, even where two runs happen to agree on one.
            let in_time = masked.ends_with(PLACEHOLDER) && early.words == ":";
            masked.push_str(early.words);
            masked.push_str(if in_time { PLACEHOLDER } else { early.number });
        } else {
            masked.push_str(common_words(&early, &late)?);
            masked.push_str(PLACEHOLDER);
        }
    }
    Some(join_placeholders(&masked))
}

/// The words of two pieces that differ only in their numbers. A number's sign and padding are part of it.
fn common_words<'a>(early: &Piece<'a>, late: &Piece<'a>) -> Option<&'a str> {
    const SIGN_AND_PADDING: [char; 2] = [' ', '-'];
    let same_words = early.words.trim_end_matches(SIGN_AND_PADDING)
        == late.words.trim_end_matches(SIGN_AND_PADDING);
    if !same_words || early.number.is_empty() || late.number.is_empty() {
        return None;
    }
    if early.words.len() < late.words.len() {
        Some(early.words)
    } else {
        Some(late.words)
    }
}

/// Makes one placeholder of the parts of a date or a time.
fn join_placeholders(text: &str) -> String {
    let parts: Vec<&str> = text.split(PLACEHOLDER).collect();
    let mut kept = Vec::new();
    for (index, &part) in parts.iter().enumerate() {
        let is_between_two = index > 0 && index + 1 < parts.len();
        let is_separator = matches!(part, "" | " " | ", " | "-" | ":" | "T");
        if !(is_between_two && is_separator) {
            kept.push(part);
        }
    }
    kept.join(PLACEHOLDER)
}

/// Turns each `UnmeasuredWait` of `early` into a `BusyWait`. `early_reads` and `backwards_reads`
/// have what each clock showed at the start of every series of reads so far.
pub fn measure_waits(
    early: &mut [Effect],
    early_reads: &[f64],
    backwards: &[Effect],
    backwards_reads: &[f64],
) -> Result<(), Divergence> {
    for effect in early {
        let Effect::UnmeasuredWait {
            read,
            until,
            whole_ms,
            line,
        } = *effect
        else {
            continue;
        };
        let backwards_until = end_of_wait(backwards, read).ok_or(UNKNOWN_LINE)?;
        // Only from the read that it really counts from is the wait equally long in both runs.
        let mut starts = early_reads.iter().zip(backwards_reads).take(read as usize);
        let index = starts
            .rposition(|(start, backwards_start)| {
                until - start == backwards_until - backwards_start
            })
            .ok_or(UNKNOWN_LINE)?;
        let most = until - early_reads[index];
        // `Date` has its own millisecond boundaries, so its first millisecond may be nearly over.
        let least = if whole_ms { most - 1.0 } else { most };
        *effect = Effect::BusyWait {
            since_read: index as u32 + 1,
            span: Span::covering(least, most),
            line,
        };
    }
    Ok(())
}

/// What the clock showed when the busy-wait that began with this read ended.
fn end_of_wait(effects: &[Effect], wanted: u32) -> Option<f64> {
    effects.iter().find_map(|effect| match *effect {
        Effect::UnmeasuredWait { read, until, .. } if read == wanted => Some(until),
        _ => None,
    })
}
