//! The home page, a lesson and the cheat sheet.

use actix_web::{HttpResponse, web::Path};
use serde_json::{Value, json};

use super::assignment::settled_tasks;
use crate::{
    classes::{
        holds::Holds,
        sittings::{Stage, Terms},
    },
    course::{Block, Lesson, LessonText},
    engine::teaching::Extras,
    i18n::Lang,
    practice::free,
    sandbox::{Workload, jobs::Analyze},
    web::{
        access::Visit,
        error::{Error, Result},
        markup,
        views::{self, Voice, assignments, orders, progress},
        visitor::Visitor,
    },
};

/// What is due soonest comes first, and then what closed last.
async fn own_assignments(visitor: &Visitor, holds: &Holds) -> Result<Vec<Value>> {
    let Some(account) = visitor.account() else {
        return Ok(Vec::new());
    };
    let (closed, current): (Vec<Terms>, Vec<Terms>) = Terms::all_of(visitor.database(), account.id)
        .await?
        .into_iter()
        .partition(|terms| terms.stage() == Stage::Closed);
    let mut views = Vec::new();
    for terms in current.iter().chain(closed.iter().rev()) {
        views.push(assignments::with_marks(
            terms,
            &settled_tasks(visitor, terms).await?,
            Some(holds),
        ));
    }
    Ok(views)
}

pub async fn overview(visitor: Visit) -> Result<HttpResponse> {
    let (catalog, lang) = (&visitor.catalog, visitor.lang);
    let (own, holds) = free::own_progress(visitor.database(), visitor.user_id()).await?;
    let lessons = catalog.lessons.iter().map(|entry| {
        let mut view = views::lesson_link(entry, lang);
        view["summary"] = views::authored(&entry.text, lang, |text| {
            json!(markup::markdown(&text.summary))
        });
        (view["solved"], view["total"]) = (
            json!(progress::solved(&entry.exercises, &own)),
            json!(entry.exercises.len()),
        );
        view
    });
    let loose = catalog
        .exercises()
        .filter(|revision| catalog.lesson_of(&revision.exercise).is_none());
    let values = json!({
        "assignments": own_assignments(&visitor, &holds).await?,
        "lessons": lessons.collect::<Value>(),
        "loose": loose.map(|revision| progress::exercise(revision, &own, lang)).collect::<Value>(),
        "next": progress::next(catalog, &own, &holds, lang),
        "first": catalog.exercises().next().map(|revision| &revision.exercise.id),
        "total": catalog.exercises().count(),
        "solved": progress::solved(catalog.exercises(), &own),
        "attempts": own.attempts,
    });
    visitor.page("overview.html", values)
}

async fn example(
    visitor: &Visitor,
    lane: Workload,
    lang: Lang,
    lesson: &Lesson,
    name: &str,
) -> Option<Value> {
    let sample = lesson.examples.get(name)?;
    let voice = Voice {
        lang,
        wording: &sample.wording,
    };
    let steps = if lane == Workload::Course {
        format!("/lessons/{}/examples/{name}/steps", lesson.id)
    } else {
        String::new()
    };
    let mut view = json!({ "program": views::program(&sample.in_language(lang)) });
    // The text is still worth reading while the engine is busy.
    match visitor
        .site
        .sandbox
        .run(lane, Analyze(sample.for_engine(), Extras::default()))
        .await
    {
        Ok(analysis) => view["orders"] = orders::all(&analysis, None, &steps, voice),
        Err(failure) => {
            view["problem"] = json!(Error::from(failure).message(visitor.lang).to_html())
        }
    }
    Some(view)
}

/// A draft's examples run in another lane than a published lesson's, and have no stepper.
pub async fn blocks(
    visitor: &Visitor,
    lane: Workload,
    lang: Lang,
    lesson: &Lesson,
    text: &LessonText,
) -> Vec<Value> {
    let mut blocks = Vec::new();
    for block in &text.blocks {
        blocks.extend(match block {
            Block::Markdown(text) => Some(json!({ "html": markup::markdown(text) })),
            Block::Diagram(name) => {
                LessonText::has_diagram(name).then(|| json!({ "diagram": name }))
            }
            Block::Example(name) => example(visitor, lane, lang, lesson, name)
                .await
                .map(|example| json!({ "example": example })),
        });
    }
    blocks
}

pub async fn lesson(visitor: Visit, id: Path<String>) -> Result<HttpResponse> {
    let (lessons, lang) = (&visitor.catalog.lessons, visitor.lang);
    let index = lessons
        .iter()
        .position(|entry| entry.lesson.id == *id)
        .ok_or(Error::NOT_FOUND)?;
    let (entry, (own, _)) = (
        &lessons[index],
        free::own_progress(visitor.database(), visitor.user_id()).await?,
    );
    let neighbour = |index: Option<usize>| Some(views::lesson_link(lessons.get(index?)?, lang));
    let values = json!({
        "lesson": progress::lesson(entry, &own, lang),
        "number": index + 1,
        "blocks": blocks(&visitor, Workload::Course, lang, &entry.lesson, entry.text.nearest(lang).ok_or(Error::NOT_FOUND)?.1).await,
        "previous": neighbour(index.checked_sub(1)),
        "next": neighbour(Some(index + 1)),
    });
    visitor.page("lesson.html", values)
}

pub async fn cheat_sheet(visitor: Visit) -> Result<HttpResponse> {
    let markdown = visitor.locale().document("cheat-sheet.md");
    visitor.page(
        "document.html",
        json!({ "title": LessonText::parse(&markdown).title, "html": markup::markdown(&markdown) }),
    )
}
