//! Every exercise and lesson, to search and pick from.

use actix_web::{HttpRequest, HttpResponse};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    course::{
        Kind,
        search::Search,
        store::{BankEntry, LessonEntry},
    },
    engine::teaching::Concept,
    web::{access::Instructor, error::Result, forms::parse, views},
};

const PAGE_SIZE: usize = 50;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Filter {
    q: String,
    concept: Option<Concept>,
    kind: Option<String>,
    race: Option<bool>,
    /// `mine` or `archived`.
    shelf: Option<String>,
    page: usize,
}

/// For a fix, whether any choice of slots races.
async fn is_race(instructor: &Instructor, entry: &BankEntry) -> Option<bool> {
    let key = instructor.site.grader.key(&entry.revision).await.ok()?;
    Some(key.analyses().any(|analysis| analysis.outcomes.len() > 1))
}

pub async fn list(instructor: Instructor, request: HttpRequest) -> Result<HttpResponse> {
    let (filter, catalog): (Filter, _) = (
        parse(request.query_string().as_bytes())?,
        &instructor.catalog,
    );
    let (search, shelf) = (Search::new(&filter.q), filter.shelf.as_deref());
    let fits = |entry: &&BankEntry| {
        let exercise = &entry.revision.exercise;
        entry.archived == (shelf == Some("archived"))
            && (shelf != Some("mine") || entry.owner == Some(instructor.me.id))
            && filter
                .kind
                .as_deref()
                .is_none_or(|kind| kind.is_empty() || kind == exercise.kind.name())
            && filter
                .concept
                .is_none_or(|concept| exercise.concepts().contains(&concept))
            && search.finds(entry)
    };
    let mut found = Vec::new();
    for entry in catalog.bank.iter().filter(fits) {
        if filter.race.is_none() || is_race(&instructor, entry).await == filter.race {
            found.push(entry);
        }
    }
    let ((shown, pages), mut rows) = (
        views::paged(&instructor, found.len(), filter.page, PAGE_SIZE),
        Vec::new(),
    );
    for entry in &found[shown] {
        let (mut row, exercise) = (
            views::exercise_link(&entry.revision, instructor.lang),
            &entry.revision.exercise,
        );
        row["lesson"] = json!(
            catalog
                .lesson_of(exercise)
                .map(|lesson| views::lesson_link(lesson, instructor.lang))
        );
        (row["is_race"], row["private"]) = (
            json!(is_race(&instructor, entry).await),
            json!(exercise.private),
        );
        rows.push(row);
    }
    let values = json!({ "filter": filter, "rows": rows, "count": found.len(), "pages": pages, "concepts": Concept::ALL, "kinds": Kind::NAMES });
    instructor.page("teach/bank.html", values)
}

pub async fn lessons(instructor: Instructor) -> Result<HttpResponse> {
    let row = |entry: &LessonEntry| {
        let mut view = views::lesson_link(entry, instructor.lang);
        (view["may_change"], view["count"]) = (
            json!(instructor.me.may_change(entry.owner)),
            json!(entry.exercises.len()),
        );
        view
    };
    let [shown, archived] = [
        &instructor.catalog.lessons,
        &instructor.catalog.archived_lessons,
    ]
    .map(|lessons| lessons.iter().map(row).collect::<Value>());
    instructor.page(
        "teach/lessons.html",
        json!({ "lessons": shown, "archived": archived }),
    )
}
