//! Many people's answers to one question, in short.

use serde::Serialize;

use super::Translator;
use crate::{
    course::{Exercise, KindName},
    engine::teaching::Statement,
    grading::{QuestionContent, Response, kinds::RaceChoice},
    i18n::{Lang, Locale},
};

const LINES_SHOWN: usize = 30;

/// One answer that several people gave.
#[derive(Serialize)]
pub struct AnswerGroup {
    lines: Vec<String>,
    count: usize,
    percent: usize,
}

/// Puts the answers to one question into lines of text.
pub struct AnswerWriter<'a> {
    pub exercise: &'a Exercise,
    pub question: &'a QuestionContent,
    pub lang: Lang,
}

impl AnswerWriter<'_> {
    /// An answer that `count` out of `total` people gave.
    pub fn group(&self, response: &Response, count: usize, total: usize) -> AnswerGroup {
        AnswerGroup {
            lines: self.lines(response),
            count,
            percent: (100 * count + total / 2) / total.max(1),
        }
    }

    pub fn lines(&self, response: &Response) -> Vec<String> {
        let indexes = response.indexes().unwrap_or_default();
        match self.exercise.kind.name() {
            KindName::Order | KindName::Type => self.output(response),
            KindName::Race => vec![self.race(RaceChoice::of(response))],
            KindName::Select => indexes
                .iter()
                .map(|index| self.numbered("option", "number", index + 1))
                .collect(),
            KindName::Queues => self.queues(response),
            KindName::Timing => vec![response.time.clone()],
            KindName::Fix => self.slots(&indexes),
        }
    }

    fn text(&self, id: &str) -> String {
        Locale::from(self.lang).text(id)
    }

    fn numbered(&self, id: &str, name: &str, number: usize) -> String {
        Locale::from(self.lang)
            .state(&Statement::new(id).number(name, number))
            .to_string()
    }

    fn output(&self, response: &Response) -> Vec<String> {
        let translator = Translator {
            lang: self.lang,
            wording: &self.exercise.sample.wording,
        };
        let lines = response
            .lines
            .iter()
            .take(LINES_SHOWN)
            .map(|line| translator.line(line));
        let ending = response
            .exit_code
            .map(|code| self.numbered("ending", "code", code.into()));
        lines.chain(ending).collect()
    }

    fn race(&self, choice: Option<RaceChoice>) -> String {
        match (choice, &self.question.lines[..]) {
            (Some(RaceChoice::First), [earlier, later])
            | (Some(RaceChoice::Second), [later, earlier]) => {
                format!("{earlier} {} {later}", self.text("always-before"))
            }
            (Some(RaceChoice::Race), _) => self.text("short-race"),
            _ => self.text("short-guaranteed"),
        }
    }

    fn queues(&self, response: &Response) -> Vec<String> {
        let line = |(line, choice): (&String, &String)| match choice.as_str() {
            "" => format!("{line} → ?"),
            queue => format!("{line} → {}", self.text(&format!("queue-{queue}"))),
        };
        self.question
            .lines
            .iter()
            .zip(&response.choices)
            .map(line)
            .collect()
    }

    fn slots(&self, indexes: &[usize]) -> Vec<String> {
        let chosen = self
            .question
            .options
            .iter()
            .zip(indexes)
            .filter_map(|(options, index)| options.get(*index));
        chosen
            .map(|choice| {
                if choice.is_empty() {
                    self.text("slot-empty")
                } else {
                    choice.clone()
                }
            })
            .collect()
    }
}
