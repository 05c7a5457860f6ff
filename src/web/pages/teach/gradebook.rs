//! A class's marks: in all, by question, and as files.

use actix_web::{
    HttpResponse,
    web::{self, Path, Query},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Classroom, members::Page};
use crate::{
    classes::{
        assignments::{Assignment, Question},
        gradebook::{Cell, Gradebook},
        spreadsheets::{Export, with_comma},
    },
    web::{
        access::Instructor,
        error::{Error, Result},
        forms::download,
        views::{self, assignments},
    },
};

pub const ROWS_PER_PAGE: usize = 300;
const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

async fn book(room: &Classroom<'_>, only: Option<i64>) -> Result<Gradebook> {
    Ok(Gradebook::of(
        &room.instructor.site.grader,
        &room.instructor.catalog,
        &room.class,
        only,
    )
    .await?)
}

/// A row's cells as HTML, which holds nothing but numbers. A template would take a while over 30,000 of them.
fn cells(cells: impl Iterator<Item = (Cell, f64)>) -> String {
    let cell = |(cell, most): (Cell, f64)| match cell.points {
        None => "<td>".to_owned(),
        Some(points) => {
            let tone = if points >= most {
                4
            } else {
                (4.0 * points / most).ceil().min(3.0) as u8
            };
            format!(
                "<td class=heat-{tone}>{}{}",
                with_comma(points),
                if cell.is_given_by_hand { "*" } else { "" }
            )
        }
    };
    cells.map(cell).collect()
}

pub async fn show(
    instructor: Instructor,
    class: Path<i64>,
    page: Query<Page>,
) -> Result<HttpResponse> {
    let room = Classroom::enter(&instructor, *class).await?;
    let book = book(&room, None).await?;
    let ((shown, pages), most): (_, Vec<f64>) = (
        views::paged(&instructor, book.members.len(), page.page, ROWS_PER_PAGE),
        book.sheets.iter().map(|sheet| sheet.most()).collect(),
    );
    let row = |row: usize| {
        let totals = book
            .sheets
            .iter()
            .map(|sheet| Cell {
                points: sheet.total(row),
                is_given_by_hand: false,
            })
            .zip(most.iter().copied());
        json!({ "id": book.members[row].id, "name": book.members[row].name, "cells": cells(totals), "total": assignments::points(book.total(row)) })
    };
    let columns = book.sheets.iter().map(
        |sheet| json!({ "id": sheet.assignment.id, "title": sheet.assignment.title, "most": with_comma(sheet.most()) }),
    );
    let values = json!({ "columns": columns.collect::<Value>(), "most": with_comma(book.most()), "rows": shown.map(row).collect::<Value>(), "pages": pages });
    room.page(None, "classes/gradebook.html", values)
}

pub async fn of_assignment(
    instructor: Instructor,
    path: Path<(i64, i64)>,
    page: Query<Page>,
) -> Result<HttpResponse> {
    let room = Classroom::enter(&instructor, path.0).await?;
    let book = book(&room, Some(path.1)).await?;
    let (sheet, (shown, pages)) = (
        book.sheets.first().ok_or(Error::NOT_FOUND)?,
        views::paged(&instructor, book.members.len(), page.page, ROWS_PER_PAGE),
    );
    let row = |row: usize| {
        let marks = sheet.rows[row]
            .iter()
            .copied()
            .zip(sheet.questions.iter().map(|question| question.points));
        json!({ "id": book.members[row].id, "name": book.members[row].name, "cells": cells(marks), "total": assignments::points(sheet.total(row)) })
    };
    let column = |(index, question): (usize, &Question)| {
        let marks: Vec<f64> = sheet
            .rows
            .iter()
            .filter_map(|row| row[index].points)
            .collect();
        json!({
            "title": assignments::question_title(&instructor.catalog, question, instructor.lang),
            "exercise": question.exercise_id,
            "most": with_comma(question.points),
            "answered": marks.len(),
            "full": marks.iter().filter(|points| **points >= question.points).count(),
        })
    };
    let values = json!({
        "assignment": assignments::as_set(&sheet.assignment, &room.class.zone()),
        "columns": sheet.questions.iter().enumerate().map(column).collect::<Value>(),
        "most": with_comma(sheet.most()),
        "rows": shown.map(row).collect::<Value>(),
        "pages": pages,
    });
    room.page(None, "classes/assignment.html", values)
}

#[derive(Deserialize)]
pub struct Only {
    assignment: Option<i64>,
}

pub async fn export(
    instructor: Instructor,
    path: Path<(i64, String)>,
    only: Query<Only>,
) -> Result<HttpResponse> {
    let ((class, format), only) = (path.into_inner(), only.assignment);
    let room = Classroom::enter(&instructor, class).await?;
    let mut name = room.class.name.clone();
    if let Some(id) = only {
        name = format!(
            "{name} - {}",
            Assignment::find(instructor.database(), &room.class, id)
                .await?
                .title
        );
    }
    let (book, catalog, lang, is_csv) = (
        book(&room, only).await?,
        instructor.catalog.clone(),
        instructor.lang,
        format == "csv",
    );
    let written = web::block(move || {
        let export = Export::new(&book, lang.into(), |question| {
            assignments::question_title(&catalog, question, lang)
        });
        let export = if only.is_some() {
            export.without_totals()
        } else {
            export
        };
        if is_csv {
            export.to_csv()
        } else {
            Ok(export.to_xlsx()?)
        }
    });
    Ok(download(
        &format!("{name}.{format}"),
        if is_csv {
            "text/csv; charset=utf-8"
        } else {
            XLSX
        },
        written.await.map_err(anyhow::Error::from)??,
    ))
}
