//! Views: the structs that several pages share. Each shapes a rule's result for `templates/`.

pub mod answers;
pub mod assignments;
pub mod course;
pub mod feedback;
pub mod key_doubts;
pub mod lessons;
pub mod orders;
pub mod progress;
pub mod stepper;
pub mod widgets;
pub mod workspace;

use crate::{
    course::Wording,
    engine::teaching::Statement,
    i18n::{Lang, Locale, Sentence},
};

/// Puts the engine's results about one program into one reader's language.
#[derive(Clone, Copy)]
pub struct Translator<'a> {
    pub lang: Lang,
    pub wording: &'a Wording,
}

impl Translator<'_> {
    pub fn line(self, printed: &str) -> String {
        self.wording.reword(printed, self.lang)
    }

    pub fn say(self, statement: &Statement) -> Sentence {
        Locale::from(self.lang).say(statement, &|line| self.line(line))
    }

    pub fn html(self, statements: &[Statement]) -> Vec<String> {
        statements
            .iter()
            .map(|statement| self.say(statement).to_html())
            .collect()
    }
}
