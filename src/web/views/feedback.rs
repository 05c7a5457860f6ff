//! Stored feedback, in the reader's language.

use serde::Serialize;

use super::Translator;
use crate::{
    course::{catalog::Catalog, topics},
    grading::Feedback,
    i18n::{Lang, Locale},
};

/// More would be guessing at what the learner thought.
const MISCONCEPTIONS_SHOWN: usize = 2;

/// A link to a section of a lesson.
#[derive(Serialize)]
pub struct Reading {
    pub href: String,
    lesson: String,
    section: String,
}

impl Reading {
    /// The section that teaches a rule or refutes a misconception, if the course has it.
    pub fn on(catalog: &Catalog, id: &str, lang: Lang) -> Option<Self> {
        let (lesson, section_id) = topics::section_for(id)?;
        let (_, text) = catalog.lesson(lesson)?.text.nearest(lang)?;
        let section = text
            .sections
            .iter()
            .find(|section| section.id == section_id)?;
        Some(Self {
            href: format!("/lessons/{lesson}#{section_id}"),
            lesson: text.title.clone(),
            section: section.heading.clone(),
        })
    }
}

/// A misconception and what is true instead, as HTML.
#[derive(Serialize)]
pub struct MisconceptionView {
    claim: String,
    truth: String,
    reading: Option<Reading>,
}

impl MisconceptionView {
    pub fn of(catalog: &Catalog, id: &str, lang: Lang) -> Self {
        let (claim, truth) = Locale::from(lang).misconception(id);
        Self {
            claim: claim.to_html(),
            truth: truth.to_html(),
            reading: Reading::on(catalog, id, lang),
        }
    }
}

#[derive(Serialize)]
pub struct FeedbackView {
    rule: Option<String>,
    /// As HTML.
    reasons: Vec<String>,
    /// Whether the explanation is still to come.
    is_pending: bool,
    reading: Option<Reading>,
    misconceptions: Vec<MisconceptionView>,
    first_wrong: Option<usize>,
    parts_right: Vec<bool>,
    counter_example: Option<Vec<String>>,
}

impl FeedbackView {
    pub fn of(catalog: &Catalog, feedback: &Feedback, translator: Translator) -> Self {
        let lang = translator.lang;
        let misconceptions = feedback.misconceptions.iter().take(MISCONCEPTIONS_SHOWN);
        let counter_example = feedback.counter_example.as_ref();
        Self {
            rule: feedback.rule().map(str::to_owned),
            reasons: translator.html(&feedback.reasons),
            is_pending: feedback.unexplained.is_some(),
            reading: feedback
                .rule()
                .and_then(|rule| Reading::on(catalog, rule, lang)),
            misconceptions: misconceptions
                .map(|id| MisconceptionView::of(catalog, id, lang))
                .collect(),
            first_wrong: feedback.first_wrong,
            parts_right: feedback.parts_right.clone(),
            counter_example: counter_example
                .map(|order| order.graded().map(|line| translator.line(line)).collect()),
        }
    }
}
