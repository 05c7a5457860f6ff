//! The home page, a lesson and the cheat sheet.

use std::sync::Arc;

use actix_web::{HttpResponse, web::Path};
use serde::Serialize;

use crate::{
    answering::{
        assignments,
        practice::{OwnProgress, own_progress},
    },
    course::{LessonText, catalog::LessonEntry},
    ids::{ExerciseId, LessonId},
    web::{
        error::{Error, Result},
        markup,
        roles::Anyone,
        views::{
            assignments::SummaryView,
            course::{Authored, LessonLink, Prose},
            lessons::{LessonBlock, LessonVersion},
            progress::{ExerciseProgress, LessonProgress, NextStep, count_solved},
        },
        visitor::Visitor,
    },
};

#[derive(Serialize)]
struct HomePage<'a> {
    assignments: Vec<SummaryView>,
    lessons: Vec<LessonCard>,
    /// The public exercises that are in no lesson.
    loose: Vec<ExerciseProgress>,
    next: Option<NextStep>,
    first: Option<&'a ExerciseId>,
    total: usize,
    solved: usize,
    attempts: u32,
}

#[derive(Serialize)]
struct LessonCard {
    #[serde(flatten)]
    link: LessonLink,
    summary: Option<Prose>,
    solved: usize,
    total: usize,
}

async fn own_assignments(visitor: &Visitor) -> Result<Vec<SummaryView>> {
    let Some(account) = visitor.caller.account_id() else {
        return Ok(Vec::new());
    };
    let summaries = assignments::list(visitor.site(), account).await?;
    Ok(summaries
        .iter()
        .map(|summary| SummaryView::of(summary, visitor.now))
        .collect())
}

pub async fn home(visitor: Anyone) -> Result<HttpResponse> {
    let catalog = &visitor.catalog;
    let lang = visitor.lang;
    let assignments = own_assignments(&visitor).await?;
    let OwnProgress { progress, next } = own_progress(visitor.site(), &visitor.caller).await?;
    let card = |entry: &LessonEntry| LessonCard {
        link: LessonLink::of(entry, lang),
        summary: Authored::of(&entry.text, lang, |text| markup::markdown(&text.summary)),
        solved: count_solved(&entry.exercises, &progress),
        total: entry.exercises.len(),
    };
    let loose = catalog
        .public_exercises()
        .filter(|revision| catalog.lesson_of(&revision.exercise).is_none());
    let page = HomePage {
        assignments,
        lessons: catalog.lessons.iter().map(card).collect(),
        loose: loose
            .map(|revision| ExerciseProgress::of(revision, &progress, lang))
            .collect(),
        next: NextStep::of(catalog, &next, lang),
        first: catalog
            .public_exercises()
            .next()
            .map(|revision| &revision.exercise.id),
        total: catalog.public_exercises().count(),
        solved: count_solved(catalog.public_exercises(), &progress),
        attempts: progress.attempts,
    };
    visitor.render("overview.html", &page)
}

#[derive(Serialize)]
struct LessonPage {
    lesson: LessonProgress,
    number: usize,
    blocks: Vec<LessonBlock>,
    previous: Option<LessonLink>,
    next: Option<LessonLink>,
}

pub async fn lesson(visitor: Anyone, id: Path<LessonId>) -> Result<HttpResponse> {
    let lessons = &visitor.catalog.lessons;
    let lang = visitor.lang;
    let index = lessons
        .iter()
        .position(|entry| entry.lesson.id == *id)
        .ok_or(Error::NOT_FOUND)?;
    let entry = &lessons[index];
    let (_, text) = entry.text.nearest(lang).ok_or(Error::NOT_FOUND)?;
    let progress = own_progress(visitor.site(), &visitor.caller)
        .await?
        .progress;
    let page = LessonPage {
        lesson: LessonProgress::of(entry, &progress, lang),
        number: index + 1,
        blocks: LessonVersion {
            lesson: &entry.lesson,
            text,
            lang,
            is_draft: false,
        }
        .blocks(&visitor)
        .await,
        previous: lessons[..index]
            .last()
            .map(|entry| LessonLink::of(entry, lang)),
        next: lessons
            .get(index + 1)
            .map(|entry| LessonLink::of(entry, lang)),
    };
    visitor.render("lesson.html", &page)
}

#[derive(Serialize)]
struct DocumentPage {
    title: String,
    html: Arc<str>,
}

pub async fn cheat_sheet(visitor: Anyone) -> Result<HttpResponse> {
    let markdown = visitor.locale().document("cheat-sheet.md");
    let page = DocumentPage {
        title: LessonText::parse(&markdown).title,
        html: markup::markdown(&markdown),
    };
    visitor.render("document.html", &page)
}
