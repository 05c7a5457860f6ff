//! The gradebook as files that Excel opens rightly in Russian and Ukrainian locales.

use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};
use serde::Deserialize;

use super::{
    assignments::Question,
    gradebook::{Gradebook, Sheet},
    scoring::with_comma,
};
use crate::i18n::Locale;

const LONGEST_SHEET_NAME: usize = 26;
const NAME_COLUMN_WIDTH: u8 = 28;
const POINTS_COLUMN_WIDTH: u8 = 16;

#[derive(Clone, Copy, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum FileFormat {
    /// Holds only the first table.
    Csv,
    Xlsx,
}

/// The columns of points that follow each member's name and login.
struct Table {
    name: String,
    headings: Vec<String>,
    rows: Vec<Vec<Option<f64>>>,
}

pub struct Export<'a> {
    book: &'a Gradebook,
    locale: Locale,
    tables: Vec<Table>,
}

fn heading(title: &str, most: f64) -> String {
    format!("{title} / {}", with_comma(most))
}

/// Excel runs a cell of a CSV file that starts like a formula. An apostrophe makes it text.
fn as_text(cell: &str) -> String {
    if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{cell}")
    } else {
        cell.to_owned()
    }
}

impl Table {
    /// A column for each assignment.
    fn of_totals(book: &Gradebook, locale: Locale) -> Self {
        let assignments = book
            .sheets
            .iter()
            .map(|sheet| heading(&sheet.assignment.terms.title, sheet.most()));
        let row = |row| {
            let totals = book.sheets.iter().map(|sheet| sheet.total(row));
            totals.chain([book.total(row)]).collect()
        };
        Self {
            name: locale.text("gradebook"),
            headings: assignments
                .chain([heading(&locale.text("total"), book.most())])
                .collect(),
            rows: (0..book.members.len()).map(row).collect(),
        }
    }

    /// A column for each question.
    fn of_sheet(sheet: &Sheet, locale: Locale, title_of: &impl Fn(&Question) -> String) -> Self {
        let questions = (1..).zip(&sheet.questions).map(|(number, question)| {
            heading(
                &format!("{number}. {}", title_of(question)),
                question.points,
            )
        });
        let row = |row: usize| {
            let marks = sheet.rows[row].iter().map(|cell| cell.points);
            marks.chain([sheet.total(row)]).collect()
        };
        Self {
            name: sheet.assignment.terms.title.clone(),
            headings: questions
                .chain([heading(&locale.text("total"), sheet.most())])
                .collect(),
            rows: (0..sheet.rows.len()).map(row).collect(),
        }
    }

    /// Excel forbids some characters in a sheet's name, and two sheets of one name.
    fn sheet_name(&self, number: usize) -> String {
        let is_allowed = |letter: &char| !"[]:*?/\\'".contains(*letter) && letter.len_utf16() == 1;
        let name: String = self
            .name
            .chars()
            .filter(is_allowed)
            .take(LONGEST_SHEET_NAME)
            .collect();
        format!("{number} {name}").trim().to_owned()
    }
}

impl<'a> Export<'a> {
    /// A table for each assignment of the gradebook.
    pub fn new(
        book: &'a Gradebook,
        locale: Locale,
        title_of: impl Fn(&Question) -> String,
    ) -> Self {
        let tables = book
            .sheets
            .iter()
            .map(|sheet| Table::of_sheet(sheet, locale, &title_of));
        Self {
            book,
            locale,
            tables: tables.collect(),
        }
    }

    /// Puts a table of all assignments' totals first.
    pub fn add_totals(&mut self) {
        self.tables
            .insert(0, Table::of_totals(self.book, self.locale));
    }

    pub fn write(&self, format: FileFormat) -> anyhow::Result<Vec<u8>> {
        match format {
            FileFormat::Csv => self.to_csv(),
            FileFormat::Xlsx => Ok(self.to_xlsx()?),
        }
    }

    fn headings(&self, table: &Table) -> Vec<String> {
        let of_person = [self.locale.text("member-name"), self.locale.text("login")];
        [&of_person[..], &table.headings].concat()
    }

    /// A member's name and login.
    fn person(&self, row: usize) -> [&str; 2] {
        let member = &self.book.members[row];
        [&member.name, member.login.as_deref().unwrap_or_default()]
    }

    /// Has the byte order mark, semicolons and decimal commas that Excel expects here.
    fn to_csv(&self) -> anyhow::Result<Vec<u8>> {
        let mut file = csv::WriterBuilder::new()
            .delimiter(b';')
            .terminator(csv::Terminator::CRLF)
            .from_writer("\u{feff}".as_bytes().to_vec());
        let table = &self.tables[0];
        file.write_record(self.headings(table).iter().map(|heading| as_text(heading)))?;
        for (row, marks) in table.rows.iter().enumerate() {
            let marks = marks
                .iter()
                .map(|points| points.map(with_comma).unwrap_or_default());
            file.write_record(self.person(row).map(as_text).into_iter().chain(marks))?;
        }
        Ok(file.into_inner()?)
    }

    fn to_xlsx(&self) -> Result<Vec<u8>, XlsxError> {
        let mut workbook = Workbook::new();
        for (number, table) in (1..).zip(&self.tables) {
            let sheet = workbook
                .add_worksheet()
                .set_name(table.sheet_name(number))?;
            self.write_sheet(sheet, table)?;
        }
        workbook.save_to_buffer()
    }

    fn write_sheet(&self, sheet: &mut Worksheet, table: &Table) -> Result<(), XlsxError> {
        sheet.set_freeze_panes(1, 1)?;
        sheet.set_column_range_width(0, 1, NAME_COLUMN_WIDTH)?;
        sheet.set_column_range_width(2, table.headings.len() as u16 + 1, POINTS_COLUMN_WIDTH)?;
        let heading_format = Format::new().set_bold().set_text_wrap();
        sheet.write_row_with_format(0, 0, self.headings(table), &heading_format)?;
        for (index, marks) in table.rows.iter().enumerate() {
            let row = index as u32 + 1;
            sheet.write_row(row, 0, self.person(index))?;
            for (column, points) in (2..).zip(marks) {
                if let Some(points) = points {
                    sheet.write_number(row, column, *points)?;
                }
            }
        }
        Ok(())
    }
}
