//! Many people's answers to one question, in short.

use serde_json::{Value, json};

use super::Voice;
use crate::{
    course::Kind,
    engine::teaching::Statement,
    grading::{Response, kinds::Question},
    i18n::Locale,
};

const LINES_SHOWN: usize = 30;

/// An answer of any kind, as lines of text.
fn in_short(kind: &Kind, question: &Question, response: &Response, voice: Voice) -> Vec<String> {
    let locale = Locale::from(voice.lang);
    let numbered = |rule, name, number: usize| {
        voice
            .say(&Statement::new(rule).number(name, number))
            .to_string()
    };
    let indexes = || {
        response
            .choices
            .iter()
            .filter_map(|choice| choice.parse::<usize>().ok())
    };
    match (
        kind,
        response.choices.first().map(String::as_str),
        &question.lines[..],
    ) {
        (Kind::Order { .. } | Kind::Type {}, ..) => {
            let ending = response
                .exit_code
                .map(|code| numbered("ending", "code", code.into()));
            response
                .lines
                .iter()
                .take(LINES_SHOWN)
                .map(|line| voice.line(line))
                .chain(ending)
                .collect()
        }
        (Kind::Race { .. }, Some("first"), [earlier, later])
        | (Kind::Race { .. }, Some("second"), [later, earlier]) => {
            vec![format!(
                "{earlier} {} {later}",
                locale.text("always-before")
            )]
        }
        (Kind::Race { .. }, choice, _) => {
            vec![locale.text(if choice == Some("race") {
                "short-race"
            } else {
                "short-guaranteed"
            })]
        }
        (Kind::Select {}, ..) => indexes()
            .map(|index| numbered("option", "number", index + 1))
            .collect(),
        (Kind::Queues {}, _, lines) => {
            let named = |choice: &String| {
                if choice.is_empty() {
                    "?".to_owned()
                } else {
                    locale.text(&format!("queue-{choice}"))
                }
            };
            lines
                .iter()
                .zip(&response.choices)
                .map(|(line, choice)| format!("{line} → {}", named(choice)))
                .collect()
        }
        (Kind::Timing { .. }, ..) => vec![response.time.clone()],
        (Kind::Fix { .. }, ..) => {
            let chosen = question
                .options
                .iter()
                .zip(indexes())
                .filter_map(|(options, index)| options.get(index));
            chosen
                .map(|choice| {
                    if choice.is_empty() {
                        locale.text("slot-empty")
                    } else {
                        choice.clone()
                    }
                })
                .collect()
        }
    }
}

/// One answer that `count` out of `total` people gave.
pub fn group(
    kind: &Kind,
    question: &Question,
    response: &Response,
    (count, total): (usize, usize),
    voice: Voice,
) -> Value {
    json!({ "lines": in_short(kind, question, response, voice), "count": count, "percent": (100 * count + total / 2) / total.max(1) })
}
