//! Every exercise and lesson, to search and pick from.

use actix_web::HttpResponse;
use serde::Serialize;
use strum::IntoEnumIterator;

use crate::{
    authoring::bank::{self, Filter},
    course::{KindName, catalog::LessonEntry},
    engine::teaching::Concept,
    web::{
        error::Result,
        roles::Instructor,
        views::{
            course::{ExerciseLink, LessonLink},
            widgets::Pager,
        },
    },
};

const ROWS_PER_PAGE: usize = 50;

#[derive(Serialize)]
struct BankPage {
    filter: Filter,
    rows: Vec<ExerciseRow>,
    count: usize,
    pages: Pager,
    concepts: Vec<Concept>,
    kinds: Vec<KindName>,
}

#[derive(Serialize)]
struct ExerciseRow {
    #[serde(flatten)]
    link: ExerciseLink,
    lesson: Option<LessonLink>,
    is_race: Option<bool>,
}

pub async fn exercises(instructor: Instructor) -> Result<HttpResponse> {
    let lang = instructor.lang;
    let filter: Filter = instructor.query()?;
    let found = bank::search(instructor.site(), &instructor.account, &filter).await;
    let pages = Pager::new(&instructor, found.len(), ROWS_PER_PAGE)?;
    let mut rows = Vec::new();
    for revision in &found[pages.shown.clone()] {
        rows.push(ExerciseRow {
            link: ExerciseLink::of(&revision.exercise, lang),
            lesson: instructor
                .catalog
                .lesson_of(&revision.exercise)
                .map(|entry| LessonLink::of(entry, lang)),
            is_race: bank::is_race(instructor.site(), revision).await,
        });
    }
    let page = BankPage {
        filter,
        rows,
        count: found.len(),
        pages,
        concepts: Concept::ALL.into(),
        kinds: KindName::iter().collect(),
    };
    instructor.render("teach/bank.html", &page)
}

#[derive(Serialize)]
struct LessonsPage {
    lessons: Vec<LessonRow>,
    archived: Vec<LessonRow>,
}

#[derive(Serialize)]
struct LessonRow {
    #[serde(flatten)]
    link: LessonLink,
    may_change: bool,
    count: usize,
}

pub async fn lessons(instructor: Instructor) -> Result<HttpResponse> {
    let row = |entry: &LessonEntry| LessonRow {
        link: LessonLink::of(entry, instructor.lang),
        may_change: instructor.account.may_change(entry.owner),
        count: entry.exercises.len(),
    };
    let page = LessonsPage {
        lessons: instructor.catalog.lessons.iter().map(row).collect(),
        archived: instructor
            .catalog
            .archived_lessons
            .iter()
            .map(row)
            .collect(),
    };
    instructor.render("teach/lessons.html", &page)
}
