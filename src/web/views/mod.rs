//! Shapes what the rules return into what templates show.

pub mod answers;
pub mod assignments;
pub mod feedback;
pub mod orders;
pub mod progress;
pub mod stepper;

use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::{markup, visitor::Visitor};
use crate::{
    clock,
    course::{
        Exercise, Wording,
        store::{Catalog, LessonEntry, Revision},
    },
    engine::{ModuleKind, Program, teaching::Statement},
    i18n::{Lang, Locale, Localized, Sentence},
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
        statements
            .iter()
            .map(|statement| self.say(statement).to_html())
            .collect()
    }
}

/// An author's text, with the language that it is really in.
pub fn authored<T>(text: &Localized<T>, lang: Lang, show: impl FnOnce(&T) -> Value) -> Value {
    text.nearest(lang).map_or(
        Value::Null,
        |(actual, text)| json!({ "lang": actual, "text": show(text) }),
    )
}

pub fn prose(markdown: &Localized<String>, lang: Lang) -> Value {
    authored(markdown, lang, |text| json!(markup::markdown(text)))
}

pub fn program(program: &Program) -> Value {
    let files: Vec<Value> = program
        .files
        .iter()
        .map(|(name, text)| json!({ "name": name, "text": text }))
        .collect();
    json!({ "lines": markup::highlight(&program.source), "is_module": program.module == ModuleKind::Module, "files": files })
}

pub fn lesson_link(entry: &LessonEntry, lang: Lang) -> Value {
    json!({ "id": entry.lesson.id, "title": authored(&entry.text, lang, |text| json!(text.title)) })
}

/// A bare program goes by its id.
pub fn title(exercise: &Exercise, lang: Lang) -> (Lang, String) {
    let bare = || {
        (
            lang,
            format!("{} {}", Locale::from(lang).text("untitled"), exercise.id),
        )
    };
    exercise
        .title
        .nearest(lang)
        .map_or_else(bare, |(actual, title)| (actual, title.clone()))
}

pub fn exercise_link(revision: &Revision, lang: Lang) -> Value {
    let (exercise, (actual, title)) = (&revision.exercise, title(&revision.exercise, lang));
    json!({ "id": exercise.id, "kind": exercise.kind.name(), "title": { "lang": actual, "text": title } })
}

/// The breadcrumb, the title and the prompt.
pub fn exercise_heading(catalog: &Catalog, revision: &Revision, lang: Lang) -> Value {
    let (exercise, entry) = (&revision.exercise, catalog.lesson_of(&revision.exercise));
    let number = entry.and_then(|entry| {
        entry
            .exercises
            .iter()
            .position(|other| other.exercise.id == exercise.id)
    });
    let mut view = exercise_link(revision, lang);
    view["lesson"] = json!(entry.map(|entry| lesson_link(entry, lang)));
    view["number"] = json!(number.map(|index| index + 1));
    view["of"] = json!(entry.map(|entry| entry.exercises.len()));
    view["is_practice"] = json!(crate::practice::is_generated(&exercise.id));
    view["prompt"] = prose(&exercise.prompt, lang);
    view
}

/// For a `<time>` element, which a script turns into the reader's own time.
pub fn moment(time: i64) -> Value {
    json!({ "exact": clock::format(time, &TimeZone::UTC, "%FT%TZ"), "text": clock::format(time, &TimeZone::UTC, "%d.%m.%Y %H:%M UTC") })
}

/// As an SVG path of unit squares, with the quiet margin that scanners need.
pub fn qr_code(link: &str) -> Value {
    const MARGIN: usize = 4;
    let Ok(code) = qrcode::QrCode::new(link) else {
        return Value::Null;
    };
    let (width, colors) = (code.width(), code.to_colors());
    let dark = (0..colors.len()).filter(|index| colors[*index] == qrcode::Color::Dark);
    let path: String = dark
        .map(|index| {
            format!(
                "M{} {}h1v1h-1z",
                index % width + MARGIN,
                index / width + MARGIN
            )
        })
        .collect();
    json!({ "size": width + 2 * MARGIN, "path": path })
}

/// One page of a list, and links to its neighbours.
pub fn paged(
    visitor: &Visitor,
    count: usize,
    page: usize,
    size: usize,
) -> (std::ops::Range<usize>, Value) {
    let pages = count.div_ceil(size).max(1);
    let page = page.min(pages - 1);
    let link = |page: Option<usize>| {
        page.filter(|page| *page < pages)
            .map(|page| visitor.here_with(&[("page", &page.to_string())]))
    };
    (
        page * size..count.min((page + 1) * size),
        json!({ "previous": link(page.checked_sub(1)), "next": link(Some(page + 1)) }),
    )
}
