//! Puts the engine's statements and refusals into words.

use std::fmt;

use fluent_bundle::{FluentArgs, FluentValue};
use serde::Serialize;
use serde_json::Value;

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

/// The name under which a variant of an enum is serialized.
pub fn id_of(value: impl Serialize) -> String {
    match serde_json::to_value(value) {
        Ok(Value::String(id)) => id,
        _ => String::new(),
    }
}

/// The message for a value of an enum that is tagged with `code`. Its id is the prefix and that
/// code, and the value's fields fill it.
pub fn statement_of(prefix: &str, value: impl Serialize) -> Statement {
    let Ok(Value::Object(mut fields)) = serde_json::to_value(value) else {
        return Statement::new(prefix);
    };
    let code = fields.remove("code").map(id_of).unwrap_or_default();
    let mut statement = Statement::new(&format!("{prefix}{code}"));
    for (name, value) in fields {
        statement = match value.as_i64() {
            Some(number) => statement.number(&name, number),
            None => statement.name(&name, value.as_str().unwrap_or_default()),
        };
    }
    statement
}

impl Locale {
    pub fn sentence(self, key: &str) -> Sentence {
        Sentence(self.text(key))
    }

    /// A statement that quotes no line of a program's output, in words.
    pub fn state(self, statement: &Statement) -> Sentence {
        self.say(statement, &str::to_owned)
    }

    /// A statement in words. `reword` gives a printed line in the reader's language.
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
        let reason = FluentValue::from(self.state(&cause).0);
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
