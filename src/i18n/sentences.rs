//! Puts the engine's statements and refusals into words.

use std::fmt;

use fluent_bundle::{FluentArgs, FluentValue};
use serde::Serialize;

use super::Locale;
use crate::engine::{
    CutShort, Refusal,
    teaching::{Concept, Fact, Statement},
};

/// Stands in for a backtick that a program printed, so that it does not end the code around it.
const PRINTED_BACKTICK: &str = "\u{E002}";
const LONGEST_QUOTE: usize = 120;

/// Text in which backticks mark code.
pub struct Sentence(String);

impl Sentence {
    /// Puts the name of a file before it.
    pub fn about(self, name: &str) -> Self {
        Self(format!("`{}`: {}", quoted(name), self.0))
    }

    pub fn to_html(&self) -> String {
        let mut html = String::new();
        for (index, part) in self.0.split('`').enumerate() {
            let text = crate::html::escape(&part.replace(PRINTED_BACKTICK, "`"));
            html += &if index % 2 == 1 {
                format!("<code>{text}</code>")
            } else {
                text
            };
        }
        html
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.replace(PRINTED_BACKTICK, "`"))
    }
}

fn quoted(text: &str) -> String {
    let ellipsis = if text.chars().count() > LONGEST_QUOTE {
        "…"
    } else {
        ""
    };
    text.trim()
        .chars()
        .take(LONGEST_QUOTE)
        .collect::<String>()
        .replace('`', PRINTED_BACKTICK)
        + ellipsis
}

/// The name under which an enum's variant is serialized.
fn id_of(variant: impl Serialize) -> String {
    serde_json::to_value(variant)
        .ok()
        .and_then(|value| value.as_str().map(str::to_owned))
        .unwrap_or_default()
}

impl Locale {
    pub fn sentence(self, key: &str) -> Sentence {
        Sentence(self.text(key))
    }

    /// `reword` gives a printed line in the reader's language.
    pub fn say(self, statement: &Statement, reword: &dyn Fn(&str) -> String) -> Sentence {
        let value = |fact: &Fact| -> FluentValue {
            match fact {
                Fact::Printed(line) => quoted(&reword(line)).into(),
                Fact::Number(number) => (*number).into(),
                Fact::Name(name) => quoted(name).into(),
                Fact::Phase(queue) => id_of(queue).into(),
                Fact::Callback { api, line, prints } => {
                    let named = Statement::new("callback")
                        .name("api", api)
                        .number("line", *line);
                    let named =
                        named.name("told_by", if prints.is_some() { "output" } else { "line" });
                    self.say(
                        &named.printed("prints", prints.as_deref().unwrap_or_default()),
                        reword,
                    )
                    .0
                    .into()
                }
            }
        };
        let args: FluentArgs = statement
            .facts
            .iter()
            .map(|(name, fact)| (name.as_str(), value(fact)))
            .collect();
        Sentence(self.format(&statement.rule, &args))
    }

    pub fn refusal(self, refusal: &Refusal) -> Sentence {
        let cause = Statement::new(&format!("refused-{}", id_of(refusal.cause)))
            .name("subject", &refusal.subject)
            .number("other_line", refusal.other_line.unwrap_or_default());
        let reason = FluentValue::from(self.say(&cause, &str::to_owned).0);
        let args = [
            ("reason", reason),
            ("line", refusal.line.unwrap_or_default().into()),
        ];
        Sentence(self.format("refusal", &args.into_iter().collect()))
    }

    pub fn cut_short(self, reason: CutShort) -> Sentence {
        self.sentence(&format!("cut-short-{}", id_of(reason)))
    }

    pub fn concept(self, concept: Concept) -> String {
        self.text(&format!("concept-{}", concept.id()))
    }

    /// A misconception's name, and what is true instead.
    pub fn misconception(self, id: &str) -> (Sentence, Sentence) {
        (
            self.sentence(&format!("misconception-{id}")),
            self.sentence(&format!("misconception-{id}.truth")),
        )
    }
}
