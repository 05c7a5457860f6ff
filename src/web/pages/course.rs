//! The course overview, a lesson, and the learner's progress.

use actix_web::{
    HttpResponse,
    web::{Path, Query},
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    course::{Block, Lesson},
    engine::teaching::Extras,
    grading::attempts,
    progress::Progress,
    sandbox::jobs::Analyze,
    web::{
        error::{Error, Result},
        markup,
        views::{self, Voice, orders},
        visitor::{Visit, Visitor},
    },
};

const HISTORY_PAGE: u32 = 20;

async fn history(visitor: &Visitor, before: Option<i64>, size: u32) -> Result<(Vec<attempts::Summary>, Option<i64>)> {
    match visitor.user_id() {
        Some(user) => Ok(attempts::page(&visitor.site.database, user, before, size).await?),
        None => Ok(Default::default()),
    }
}

/// What the overview and the progress page both show.
async fn standing(visitor: &Visitor) -> Result<Value> {
    let (catalog, lang) = (&visitor.site.catalog, visitor.lang);
    let progress = Progress::of(&visitor.site.database, visitor.user_id()).await?;
    let (latest, _) = history(visitor, None, 1).await?;
    let exercises: Vec<_> = catalog.exercises().collect();
    let next = progress.next(&exercises, latest.first().map(|attempt| attempt.exercise_id.as_str()));
    let lessons = catalog.lessons.iter().map(|entry| {
        let mut view = views::lesson_progress(entry, &progress, lang);
        view["summary"] = views::authored(&entry.text, lang, |text| json!(markup::markdown(&text.summary)));
        view
    });
    Ok(json!({
        "lessons": lessons.collect::<Value>(),
        "next": next.map(|revision| views::exercise_link(revision, lang)),
        "total": exercises.len(),
        "solved": progress.count(catalog.exercises(), |standing| standing.solved),
        "first_try": progress.count(catalog.exercises(), |standing| standing.first_try),
        "attempts": progress.attempts(),
    }))
}

pub async fn overview(visitor: Visit) -> Result<HttpResponse> {
    visitor.page("overview.html", standing(&visitor).await?)
}

#[derive(Deserialize)]
pub struct Paging {
    before: Option<i64>,
}

pub async fn progress(visitor: Visit, paging: Query<Paging>) -> Result<HttpResponse> {
    let (attempts, older) = history(&visitor, paging.before, HISTORY_PAGE).await?;
    let row = |attempt: &attempts::Summary| {
        let at = jiff::Timestamp::from_second(attempt.created_at).unwrap_or_default();
        json!({
            "id": attempt.id,
            "exercise": visitor.site.catalog.exercise(&attempt.exercise_id).map(|revision| views::exercise_link(revision, visitor.lang)),
            "correct": attempt.correct,
            "percent": views::percent(attempt.score),
            "at": at.to_string(),
            "at_utc": at.strftime("%d.%m.%Y %H:%M UTC").to_string(),
        })
    };
    let mut values = standing(&visitor).await?;
    values["history"] = attempts.iter().map(row).collect();
    values["older"] = json!(older);
    visitor.page("progress.html", values)
}

async fn example(visitor: &Visitor, lesson: &Lesson, name: &str) -> Result<Value> {
    let sample = lesson.examples.get(name).ok_or(Error::NOT_FOUND)?;
    let voice = Voice { lang: visitor.lang, wording: &sample.wording };
    let steps = format!("/lessons/{}/examples/{name}/steps", lesson.id);
    let mut view = json!({ "program": views::program(&sample.in_language(visitor.lang)) });
    // The text is still worth reading while the engine is busy.
    match visitor.site.sandbox.run(Analyze(sample.for_engine(), Extras::default())).await {
        Ok(analysis) => view["orders"] = orders::all(&analysis, None, &steps, voice),
        Err(failure) => view["problem"] = json!(Error::from(failure).message(visitor.lang).to_html()),
    }
    Ok(view)
}

pub async fn lesson(visitor: Visit, id: Path<String>) -> Result<HttpResponse> {
    let (lessons, lang) = (&visitor.site.catalog.lessons, visitor.lang);
    let index = lessons.iter().position(|entry| entry.lesson.id == *id).ok_or(Error::NOT_FOUND)?;
    let entry = &lessons[index];
    let mut blocks = Vec::new();
    for block in entry.text.nearest(lang).iter().flat_map(|(_, text)| &text.blocks) {
        blocks.push(match block {
            Block::Markdown(text) => json!({ "html": markup::markdown(text) }),
            Block::Diagram(name) => json!({ "diagram": name }),
            Block::Example(name) => json!({ "example": example(&visitor, &entry.lesson, name).await? }),
        });
    }
    let progress = Progress::of(&visitor.site.database, visitor.user_id()).await?;
    let neighbour = |index: Option<usize>| Some(views::lesson_link(lessons.get(index?)?, lang));
    let values = json!({
        "lesson": views::lesson_progress(entry, &progress, lang),
        "number": index + 1,
        "blocks": blocks,
        "previous": neighbour(index.checked_sub(1)),
        "next": neighbour(Some(index + 1)),
    });
    visitor.page("lesson.html", values)
}
