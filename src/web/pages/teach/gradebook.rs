//! A class's marks: in all, by question, and as files.

use std::collections::HashMap;

use actix_web::{
    HttpResponse,
    web::{self, Path},
};
use serde::{Deserialize, Serialize};

use super::{in_class::InClass, timing::AddedMinutes};
use crate::{
    answering::supervising,
    classes::{
        assignments::Question,
        gradebook::{Cell, Sheet},
        members::Member,
        scoring::with_comma,
        sittings::{Schedule, Sitting, Stage},
        spreadsheets::{Export, FileFormat},
    },
    clock,
    ids::{AssignmentId, ExerciseId, MemberId},
    web::{
        error::Result,
        pages::downloads::download,
        views::{
            assignments::{AssignmentView, local_time, question_title},
            widgets::Pager,
        },
    },
};

pub const ROWS_PER_PAGE: usize = 300;
const USUAL_ADDED_MINUTES: u32 = 10;

/// What the `marks` component shows.
#[derive(Serialize)]
struct Table<Column> {
    columns: Vec<Column>,
    most: String,
    rows: Vec<Row>,
    pages: Pager,
}

#[derive(Serialize)]
struct Row {
    id: MemberId,
    name: String,
    /// As HTML, which holds nothing but numbers. A template would take a while over 30,000 cells.
    cells: String,
    total: Option<String>,
    /// In one assignment, how their time stands.
    sitting: Option<SittingCell>,
}

#[derive(Serialize)]
struct SittingCell {
    stage: Stage,
    ends: String,
}

/// What `classes/timing.html` shows.
#[derive(Serialize)]
struct Timing {
    is_running: bool,
    has_released: bool,
    paused_at: Option<String>,
    last_finish: String,
    /// What the field for adding minutes holds.
    minutes: String,
}

#[derive(Serialize)]
struct AssignmentColumn {
    id: AssignmentId,
    title: String,
    most: String,
}

#[derive(Serialize)]
struct QuestionColumn<'a> {
    title: String,
    exercise: Option<&'a ExerciseId>,
    most: String,
    answered: usize,
    /// How many have full marks.
    full: usize,
}

#[derive(Serialize)]
struct SheetPage<'a> {
    assignment: AssignmentView,
    /// `None` while there is no time to manage.
    timing: Option<Timing>,
    #[serde(flatten)]
    table: Table<QuestionColumn<'a>>,
}

#[derive(Deserialize)]
pub struct AssignmentPath {
    pub id: AssignmentId,
}

impl Row {
    /// `cells` come with the most that each can be.
    fn new(member: &Member, cells: impl Iterator<Item = (Cell, f64)>, total: Option<f64>) -> Self {
        Self {
            id: member.id,
            name: member.name.clone(),
            cells: cells.map(|(cell, most)| cell_html(cell, most)).collect(),
            total: total.map(with_comma),
            sitting: None,
        }
    }
}

fn cell_html(cell: Cell, most: f64) -> String {
    let Some(points) = cell.points else {
        return "<td>".to_owned();
    };
    // The fifth tone is for full marks alone.
    let tone = if points >= most {
        4
    } else {
        (4.0 * points / most).ceil().min(3.0) as u8
    };
    let by_hand = if cell.is_given_by_hand { "*" } else { "" };
    format!("<td class=heat-{tone}>{}{by_hand}", with_comma(points))
}

pub async fn show(instructor: InClass) -> Result<HttpResponse> {
    let book = supervising::gradebook(instructor.site(), &instructor.class, None).await?;
    let pages = Pager::new(&instructor, book.members.len(), ROWS_PER_PAGE)?;
    let most_of_each: Vec<f64> = book.sheets.iter().map(Sheet::most).collect();
    let row = |row: usize| {
        let totals = book.sheets.iter().map(|sheet| Cell {
            points: sheet.total(row),
            is_given_by_hand: false,
        });
        Row::new(
            &book.members[row],
            totals.zip(most_of_each.iter().copied()),
            book.total(row),
        )
    };
    let column = |sheet: &Sheet| AssignmentColumn {
        id: sheet.assignment.id,
        title: sheet.assignment.terms.title.clone(),
        most: with_comma(sheet.most()),
    };
    let table = Table {
        columns: book.sheets.iter().map(column).collect(),
        most: with_comma(book.most()),
        rows: pages.shown.clone().map(row).collect(),
        pages,
    };
    instructor.render_in_class("classes/gradebook.html", &table)
}

pub async fn of_assignment(
    instructor: InClass,
    path: Path<AssignmentPath>,
) -> Result<HttpResponse> {
    let book = supervising::gradebook(instructor.site(), &instructor.class, Some(path.id)).await?;
    let sheet = &book.sheets[0];
    let pages = Pager::new(&instructor, book.members.len(), ROWS_PER_PAGE)?;
    let zone = instructor.class.zone();
    let schedule = supervising::schedule(instructor.site(), &sheet.assignment).await?;
    let sittings: HashMap<MemberId, &Sitting> = schedule
        .sittings
        .iter()
        .map(|sitting| (sitting.member_id, sitting))
        .collect();
    let row = |row: usize| {
        let member = &book.members[row];
        let most_of_each = sheet.questions.iter().map(|question| question.points);
        let cells = sheet.rows[row].iter().copied().zip(most_of_each);
        let sitting = sittings.get(&member.id).map(|sitting| SittingCell {
            stage: sitting.stage(instructor.now),
            ends: sitting.finishes_at().format(&zone, "%d.%m %H:%M"),
        });
        Row {
            sitting,
            ..Row::new(member, cells, sheet.total(row))
        }
    };
    let columns = sheet.questions.iter().enumerate();
    let table = Table {
        columns: columns
            .map(|(index, question)| question_column(&instructor, sheet, index, question))
            .collect(),
        most: with_comma(sheet.most()),
        rows: pages.shown.clone().map(row).collect(),
        pages,
    };
    let page = SheetPage {
        assignment: AssignmentView::of(&sheet.assignment, &zone, instructor.now),
        timing: if sheet.assignment.published {
            Timing::of(&instructor, &schedule)
        } else {
            None
        },
        table,
    };
    instructor.render_in_class("classes/assignment.html", &page)
}

impl Timing {
    fn of(instructor: &InClass, schedule: &Schedule) -> Option<Self> {
        let now = instructor.now;
        let zone = instructor.class.zone();
        let time = schedule.class_time;
        // Minutes can still be added to an exam that has only just ended.
        let is_current =
            schedule.terms.opens_at <= now && now < schedule.last_finish() + clock::HOUR;
        let typed: Option<AddedMinutes> = instructor.typed(instructor.path());
        let typed = typed.map(|typed| typed.minutes).filter(|it| !it.is_empty());
        (is_current || time.paused_at.is_some()).then(|| Self {
            is_running: schedule.is_running(now),
            has_released: time.has_released(now),
            paused_at: time.paused_at.map(|at| local_time(at, &zone)),
            last_finish: local_time(schedule.last_finish(), &zone),
            minutes: typed.unwrap_or_else(|| USUAL_ADDED_MINUTES.to_string()),
        })
    }
}

fn question_column<'a>(
    instructor: &InClass,
    sheet: &Sheet,
    index: usize,
    question: &'a Question,
) -> QuestionColumn<'a> {
    let marks = sheet.rows.iter().filter_map(|row| row[index].points);
    QuestionColumn {
        title: question_title(&instructor.catalog, question, instructor.lang),
        exercise: question.source.exercise_id(),
        most: with_comma(question.points),
        answered: marks.clone().count(),
        full: marks.filter(|points| *points >= question.points).count(),
    }
}

#[derive(Deserialize)]
pub struct ExportPath {
    format: FileFormat,
}

#[derive(Deserialize)]
struct ExportQuery {
    /// Exports only this one.
    assignment: Option<AssignmentId>,
}

pub async fn export(instructor: InClass, path: Path<ExportPath>) -> Result<HttpResponse> {
    let format = path.format;
    let only = instructor.query::<ExportQuery>()?.assignment;
    let book = supervising::gradebook(instructor.site(), &instructor.class, only).await?;
    let class_name = &instructor.class.settings.name;
    let name = match only {
        Some(_) => format!(
            "{class_name} - {}.{format}",
            book.sheets[0].assignment.terms.title
        ),
        None => format!("{class_name}.{format}"),
    };
    let catalog = instructor.catalog.clone();
    let lang = instructor.lang;
    let write = move || {
        let mut export = Export::new(&book, lang.into(), |question| {
            question_title(&catalog, question, lang)
        });
        if only.is_none() {
            export.add_totals();
        }
        export.write(format)
    };
    let content_type = match format {
        FileFormat::Csv => "text/csv; charset=utf-8",
        FileFormat::Xlsx => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    };
    Ok(download(&name, content_type, web::block(write).await??))
}
