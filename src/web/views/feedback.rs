//! Stored feedback, in the reader's language.

use serde_json::{Value, json};

use super::Voice;
use crate::{
    course::{Exercise, store::Catalog, topics},
    engine::teaching::Outcome,
    grading::{Feedback, Key, Mark},
    i18n::{Lang, Locale},
};

/// More would be guessing at what the learner thought.
const MISCONCEPTIONS_SHOWN: usize = 2;
const API_ORDERS: usize = 100;

/// The section that teaches a rule or refutes a misconception, if the course has it.
pub fn reading(catalog: &Catalog, id: &str, lang: Lang) -> Option<Value> {
    let (lesson, section) = topics::section_for(id)?;
    let (_, text) = catalog.lesson(lesson)?.text.nearest(lang)?;
    let (_, heading) = text.sections.iter().find(|(id, _)| id == section)?;
    Some(
        json!({ "href": format!("/lessons/{lesson}#{section}"), "lesson": text.title, "section": heading }),
    )
}

pub fn misconception(catalog: &Catalog, id: &str, lang: Lang) -> Value {
    let (belief, truth) = Locale::from(lang).misconception(id);
    json!({ "belief": belief.to_html(), "truth": truth.to_html(), "reading": reading(catalog, id, lang) })
}

pub fn for_page(catalog: &Catalog, feedback: &Feedback, voice: Voice) -> Value {
    json!({
        "rule": feedback.rule(),
        "reasons": voice.html(&feedback.reasons),
        "reading": feedback.rule().and_then(|rule| reading(catalog, rule, voice.lang)),
        "misconceptions": feedback.misconceptions.iter().take(MISCONCEPTIONS_SHOWN).map(|id| misconception(catalog, id, voice.lang)).collect::<Value>(),
        "first_wrong": feedback.first_wrong,
        "marks": feedback.marks,
        "counter_example": feedback.counter_example.as_ref().map(|order| order.graded().map(|line| voice.line(line)).collect::<Value>()),
    })
}

pub fn for_api(
    catalog: &Catalog,
    exercise: &Exercise,
    key: &Key,
    Mark {
        correct, feedback, ..
    }: &Mark,
    lang: Lang,
) -> Value {
    let voice = Voice {
        lang,
        wording: &exercise.sample.wording,
    };
    let analysis = key.variant(feedback.variant).ok().filter(|_| *correct);
    let races = analysis.iter().flat_map(|analysis| &analysis.races);
    let sentences: Vec<String> = feedback
        .reasons
        .iter()
        .chain(races)
        .map(|statement| voice.say(statement).to_string())
        .collect();
    let verdict = correct.then(|| Locale::from(lang).text("verdict-right"));
    let order = |Outcome {
                     order, rare_stall, ..
                 }: &Outcome| json!({ "lines": voice.wording.reword_all(&order.output, lang), "exit_code": order.exit_code, "node": order.node, "rare_stall_ms": rare_stall });
    json!({
        "message": verdict.into_iter().chain(sentences).collect::<Vec<_>>().join(" "),
        "rule": feedback.rule(),
        "link": feedback.rule().and_then(|rule| reading(catalog, rule, lang)).map(|reading| reading["href"].clone()),
        "first_wrong": feedback.first_wrong,
        "misconceptions": feedback.misconceptions,
        "marks": feedback.marks,
        "counter_example": feedback.counter_example.as_ref().map(|order| voice.wording.reword_all(&order.output, lang)),
        "order_count": analysis.map(|analysis| analysis.outcomes.len()),
        "orders": analysis.map(|analysis| analysis.outcomes.iter().take(API_ORDERS).map(order).collect::<Value>()),
    })
}
