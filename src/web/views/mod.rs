//! Shapes what the rules return into what templates show.

pub mod feedback;
pub mod orders;
pub mod stepper;

use serde_json::{Value, json};

use super::markup;
use crate::{
    course::{
        Wording,
        store::{LessonEntry, Revision},
    },
    engine::{ModuleKind, Program, teaching::Statement},
    i18n::{Lang, Locale, Localized, Sentence},
    progress::Progress,
};

/// Words the engine's results about one program for one reader.
#[derive(Clone, Copy)]
pub struct Voice<'a> {
    pub lang: Lang,
    pub wording: &'a Wording,
}

impl Voice<'_> {
    pub fn line(self, printed: &str) -> String {
        self.wording.reword(printed, self.lang)
    }

    pub fn say(self, statement: &Statement) -> Sentence {
        Locale::from(self.lang).say(statement, &|line| self.line(line))
    }

    pub fn html(self, statements: &[Statement]) -> Vec<String> {
        statements.iter().map(|statement| self.say(statement).to_html()).collect()
    }
}

/// An author's text, with the language that it is really in.
pub fn authored<T>(text: &Localized<T>, lang: Lang, show: impl FnOnce(&T) -> Value) -> Value {
    text.nearest(lang).map_or(Value::Null, |(actual, text)| json!({ "lang": actual, "text": show(text) }))
}

pub fn prose(markdown: &Localized<String>, lang: Lang) -> Value {
    authored(markdown, lang, |text| json!(markup::markdown(text)))
}

pub fn program(program: &Program) -> Value {
    let files: Vec<Value> = program.files.iter().map(|(name, text)| json!({ "name": name, "text": text })).collect();
    json!({ "lines": markup::highlight(&program.source), "is_module": program.module == ModuleKind::Module, "files": files })
}

pub fn lesson_link(entry: &LessonEntry, lang: Lang) -> Value {
    json!({ "id": entry.lesson.id, "title": authored(&entry.text, lang, |text| json!(text.title)) })
}

pub fn exercise_link(revision: &Revision, lang: Lang) -> Value {
    let exercise = &revision.exercise;
    json!({ "id": exercise.id, "kind": exercise.kind.name(), "title": authored(&exercise.title, lang, |title| json!(title)) })
}

/// A lesson with how far the learner has come in each of its exercises.
pub fn lesson_progress(entry: &LessonEntry, progress: &Progress, lang: Lang) -> Value {
    let exercise = |revision: &Revision| {
        let (mut view, standing) = (exercise_link(revision, lang), progress.standing(revision));
        view["state"] = json!(if standing.solved {
            "solved"
        } else if standing.attempts > 0 {
            "tried"
        } else {
            "new"
        });
        view["percent"] = json!(percent(standing.best_score));
        view
    };
    let mut view = lesson_link(entry, lang);
    view["exercises"] = entry.exercises.iter().map(|revision| exercise(revision)).collect();
    view["solved"] = json!(progress.count(&entry.exercises, |standing| standing.solved));
    view
}

/// Never 100 for an answer with a mistake.
pub fn percent(score: f64) -> u8 {
    if score >= 1.0 { 100 } else { ((score * 100.0).round() as u8).min(99) }
}
