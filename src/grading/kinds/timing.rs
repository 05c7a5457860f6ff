//! How soon can this line print?

use super::{Judgement, KeyedExercise, QuestionContent, QuestionKind};
use crate::{
    course::{Wording, problems::Mistake},
    engine::teaching::{Extras, Statement},
    error::{Invalid, Result},
    grading::{Feedback, Response},
};

/// A timer or a busy-wait can each be a millisecond short, and a zero delay is a millisecond long.
const TOLERANCE_MS: f64 = 5.0;
const UNITS: [(&[&str], f64); 2] = [
    (
        &[
            "",
            "ms",
            "мс",
            "миллисекунд",
            "миллисекунды",
            "мілісекунд",
            "мілісекунди",
        ],
        1.0,
    ),
    (
        &[
            "s",
            "sec",
            "c",
            "с",
            "сек",
            "секунда",
            "секунды",
            "секунди",
            "секунд",
        ],
        1000.0,
    ),
];

pub struct HowSoon<'a> {
    pub line: &'a str,
}

/// Reads `1500`, `1 500 мс` or `1,5 с`.
fn milliseconds(text: &str) -> Result<f64, Invalid> {
    let text = text
        .to_lowercase()
        .replace(char::is_whitespace, "")
        .replace(',', ".");
    let text = text
        .trim_start_matches(['~', '≈', '≥'])
        .trim_end_matches('.');
    let (number, unit) = text.split_at(
        text.find(|letter: char| !letter.is_ascii_digit() && letter != '.')
            .unwrap_or(text.len()),
    );
    let (_, scale) = UNITS
        .iter()
        .find(|(names, _)| names.contains(&unit))
        .ok_or(Invalid::EnterTime)?;
    // `1.500` may be one and a half thousand, and `1.5` may be seconds.
    if *scale == 1.0 && number.contains('.') {
        return Err(Invalid::EnterWholeTime);
    }
    number
        .parse()
        .map(|number: f64| number * scale)
        .map_err(|_| Invalid::EnterTime)
}

fn is_near(one: f64, other: f64) -> bool {
    // `2,015 с` is not quite 2015 in binary.
    const ROUNDING: f64 = 1e-6;
    (one - other).abs() <= TOLERANCE_MS + ROUNDING
}

impl QuestionKind for HowSoon<'_> {
    fn extras(&self, wording: &Wording) -> Extras {
        Extras {
            earliest: Some(wording.for_engine(self.line)),
            ..Extras::default()
        }
    }

    fn mistake(&self, keyed: &KeyedExercise) -> Option<Mistake> {
        let is_printed = keyed.key.main().earliest.is_some();
        (!is_printed).then(|| Mistake::NeverPrinted {
            subject: self.line.to_owned(),
        })
    }

    fn has_queue_hints(&self) -> bool {
        false
    }

    /// Only "too soon" or "too late" stays, since the reason for a time gives it away.
    fn hide_solution(&self, feedback: &mut Feedback) {
        feedback.reasons.truncate(1);
    }

    fn question(&self, keyed: &KeyedExercise) -> QuestionContent {
        QuestionContent {
            lines: keyed.shown([self.line]),
            ..QuestionContent::default()
        }
    }

    fn judge(&self, keyed: &KeyedExercise, response: &Response) -> Result<Judgement> {
        let given = milliseconds(&response.time)?;
        let earliest = keyed
            .key
            .main()
            .earliest
            .as_ref()
            .ok_or(Invalid::CannotGrade)?;
        let stated = earliest.stated_ms() as f64;
        let mut judgement = if is_near(given, stated) {
            Judgement::right()
        } else if given < stated {
            Judgement::wrong([Statement::new("too-soon")])
        } else {
            Judgement::wrong([Statement::new("too-late")])
        };
        judgement.feedback.reasons.push(earliest.reason.clone());
        Ok(judgement)
    }
}

#[cfg(test)]
mod tests {
    use super::{Invalid, milliseconds};

    #[test]
    fn a_time_is_read_as_people_type_it() {
        for text in [
            "1500",
            " 1 500 мс",
            "1\u{a0}500",
            "1500ms",
            "1,5 с",
            "1.5S",
            "~1,5 сек.",
        ] {
            assert_eq!(milliseconds(text).ok(), Some(1500.0), "{text}");
        }
        assert_eq!(milliseconds("1.500"), Err(Invalid::EnterWholeTime));
        for text in ["", "скоро", "-5", "5 минут"] {
            assert_eq!(milliseconds(text), Err(Invalid::EnterTime), "{text}");
        }
    }
}
