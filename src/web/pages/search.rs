//! Searching the lessons and the public exercises.

use std::sync::Arc;

use actix_web::HttpResponse;
use serde::{Deserialize, Serialize};

use crate::{
    course::{catalog::Catalog, search::Search},
    i18n::Lang,
    web::{
        error::Result,
        markup,
        roles::Anyone,
        views::course::{ExerciseLink, LessonLink},
    },
};

const MOST_SHOWN: usize = 40;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Words {
    q: String,
}

#[derive(Default, Serialize)]
struct SearchPage {
    q: String,
    passages: Vec<PassageView>,
    exercises: Vec<ExerciseLink>,
}

#[derive(Serialize)]
struct PassageView {
    lesson: LessonLink,
    section: Option<String>,
    heading: Option<String>,
    html: Option<Arc<str>>,
}

fn passages(search: &Search, catalog: &Catalog, lang: Lang) -> Vec<PassageView> {
    let all = catalog.lessons.iter().flat_map(|entry| {
        search
            .passages(entry, lang)
            .into_iter()
            .map(move |passage| PassageView {
                lesson: LessonLink::of(entry, lang),
                section: passage.section.map(|section| section.id.clone()),
                heading: passage.section.map(|section| section.heading.clone()),
                html: passage.paragraph.as_deref().map(markup::markdown),
            })
    });
    all.take(MOST_SHOWN).collect()
}

fn exercises(search: &Search, catalog: &Catalog, lang: Lang) -> Vec<ExerciseLink> {
    let found = catalog
        .bank
        .iter()
        .filter(|entry| entry.is_public() && search.finds(entry));
    found
        .take(MOST_SHOWN)
        .map(|entry| ExerciseLink::of(&entry.revision.exercise, lang))
        .collect()
}

pub async fn show(visitor: Anyone) -> Result<HttpResponse> {
    let mut page = SearchPage {
        q: visitor.query::<Words>()?.q,
        ..SearchPage::default()
    };
    let search = Search::new(&page.q);
    if !search.is_empty() {
        page.passages = passages(&search, &visitor.catalog, visitor.lang);
        page.exercises = exercises(&search, &visitor.catalog, visitor.lang);
    }
    visitor.render("search.html", &page)
}
