//! Compares one step as it ran under different clocks: a number that differs becomes a
//! placeholder, a busy-wait gets its length, and any other difference is refused.

use super::effect::{Effect, Span};
use crate::engine::output::PLACEHOLDER;

/// The runs differ in something that cannot be graded. Holds the line, or 0.
pub struct Divergence(pub u32);

fn is_timing(effect: &Effect) -> bool {
    matches!(
        effect,
        Effect::Work(_)
            | Effect::ClockRead { .. }
            | Effect::UnmeasuredWait { .. }
            | Effect::BusyWait { .. }
    )
}

/// Puts placeholders into `early`'s prints.
pub fn merge_late(early: &mut [Effect], late: &[Effect]) -> Result<(), Divergence> {
    let mut late = late.iter().filter(|effect| !is_timing(effect));
    for effect in early.iter_mut().filter(|effect| !is_timing(effect)) {
        match (effect, late.next()) {
            (Effect::Print { text, line, .. }, Some(Effect::Print { text: other, .. })) => {
                *text = mask_numbers(text, other).ok_or(Divergence(*line))?;
            }
            (Effect::Exit { code, .. }, Some(Effect::Exit { code: other, .. }))
                if code == other => {}
            (effect, Some(other)) if effect == other => {}
            (Effect::Print { line, .. } | Effect::Scheduled { line, .. }, _) => {
                return Err(Divergence(*line));
            }
            _ => return Err(Divergence(0)),
        }
    }
    late.next().map_or(Ok(()), |_| Err(Divergence(0)))
}

/// Splits off the text before the next number, and that number.
fn next_number(text: &str) -> (&str, &str, &str) {
    let (words, rest) = text.split_at(
        text.find(|c: char| c.is_ascii_digit())
            .unwrap_or(text.len()),
    );
    let digits = rest
        .find(|c: char| !c.is_ascii_digit() && c != '.')
        .unwrap_or(rest.len());
    let (number, rest) = rest.split_at(rest[..digits].trim_end_matches('.').len());
    (words, number, rest)
}

fn mask_numbers(mut early: &str, mut late: &str) -> Option<String> {
    if early == late {
        return Some(early.to_owned());
    }
    let mut masked = String::new();
    while !early.is_empty() || !late.is_empty() {
        let ((words, number, rest), (late_words, late_number, late_rest)) =
            (next_number(early), next_number(late));
        if (words, number) == (late_words, late_number) {
            // The fields of a time make one value, even where two runs happen to agree on one.
            let in_time = masked.ends_with(PLACEHOLDER) && words == ":";
            masked.extend([words, if in_time { PLACEHOLDER } else { number }]);
        } else {
            // A number's sign and padding are part of it.
            let common = if words.len() < late_words.len() {
                words
            } else {
                late_words
            };
            let same_words =
                words.trim_end_matches([' ', '-']) == late_words.trim_end_matches([' ', '-']);
            (same_words && !number.is_empty() && !late_number.is_empty()).then_some(())?;
            masked.extend([common, PLACEHOLDER]);
        }
        (early, late) = (rest, late_rest);
    }
    Some(join_placeholders(&masked))
}

/// Makes one value of the parts of a date or a time.
fn join_placeholders(text: &str) -> String {
    let parts: Vec<&str> = text.split(PLACEHOLDER).collect();
    let is_joint = |index: usize| {
        index > 0
            && index + 1 < parts.len()
            && matches!(parts[index], "" | " " | ", " | "-" | ":" | "T")
    };
    (0..parts.len())
        .filter(|index| !is_joint(*index))
        .map(|index| parts[index])
        .collect::<Vec<_>>()
        .join(PLACEHOLDER)
}

/// Turns each `UnmeasuredWait` of `early` into a `BusyWait`. `early_reads` and `backwards_reads` give the value of every read so far.
pub fn resolve_waits(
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
        let backwards_until = backwards.iter().find_map(|other| match *other {
            Effect::UnmeasuredWait {
                read: other_read,
                until,
                ..
            } if other_read == read => Some(until),
            _ => None,
        });
        let backwards_until = backwards_until.ok_or(Divergence(0))?;
        // Only from its true since_read is the wait equally long in both runs.
        let since_read = early_reads
            .iter()
            .zip(backwards_reads)
            .take(read as usize)
            .rposition(|(read, backwards_read)| until - read == backwards_until - backwards_read)
            .ok_or(Divergence(0))?;
        let length = until - early_reads[since_read];
        // `Date` has its own millisecond boundaries, so its first millisecond may be nearly over.
        let span = Span::covering(if whole_ms { length - 1.0 } else { length }, length);
        *effect = Effect::BusyWait {
            since_read: since_read as u32 + 1,
            span,
            line,
        };
    }
    Ok(())
}
