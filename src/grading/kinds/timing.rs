//! How soon can this line print?

use super::{Context, Marking, Question, QuestionKind};
use crate::{
    course::{Wording, problems::Flaw},
    engine::teaching::{Extras, Statement},
    error::{Error, Result},
    grading::Response,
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
fn milliseconds(text: &str) -> Result<f64> {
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
        .ok_or(Error::Invalid("enter-time"))?;
    // `1.500` may be one and a half thousand, and `1.5` may be seconds.
    if *scale == 1.0 && number.contains('.') {
        return Err(Error::Invalid("enter-whole-time"));
    }
    number
        .parse()
        .map(|number: f64| number * scale)
        .map_err(|_| Error::Invalid("enter-time"))
}

impl QuestionKind for HowSoon<'_> {
    fn extras(&self, wording: &Wording) -> Extras {
        Extras {
            earliest: Some(wording.for_engine(self.line)),
            ..Extras::default()
        }
    }

    fn flaw(&self, context: &Context) -> Option<Flaw> {
        context
            .key
            .main()
            .earliest
            .is_none()
            .then(|| Flaw::about("never-printed", self.line))
    }

    fn question(&self, context: &Context) -> Question {
        Question {
            lines: context.shown([self.line]),
            ..Question::default()
        }
    }

    fn mark(&self, context: &Context, response: &Response) -> Result<Marking> {
        let given = milliseconds(&response.time)?;
        let earliest = context
            .key
            .main()
            .earliest
            .as_ref()
            .ok_or(Error::Invalid("cannot-grade"))?;
        let error = given - earliest.ms as f64;
        if error.abs() <= TOLERANCE_MS {
            let mut marking = Marking::right();
            marking.feedback.reasons.push(earliest.reason.clone());
            return Ok(marking);
        }
        Ok(Marking::wrong(
            0.0,
            [
                Statement::new(if error < 0.0 { "too-soon" } else { "too-late" }),
                earliest.reason.clone(),
            ],
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::milliseconds;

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
        assert_eq!(
            milliseconds("1.500").unwrap_err().to_string(),
            "enter-whole-time"
        );
        for text in ["", "скоро", "-5", "5 минут"] {
            assert_eq!(
                milliseconds(text).unwrap_err().to_string(),
                "enter-time",
                "{text}"
            );
        }
    }
}
