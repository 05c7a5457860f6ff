//! The gradebook as files that Excel opens rightly in Russian and Ukrainian locales.

use rust_xlsxwriter::{Format, Workbook, XlsxError};

use super::{assignments::Question, gradebook::Gradebook};
use crate::i18n::Locale;

const LONGEST_SHEET_NAME: usize = 26;

/// After each member's name and login come the columns of points.
pub struct Table {
    name: String,
    /// Each column's heading and its most points.
    columns: Vec<(String, f64)>,
    rows: Vec<Vec<Option<f64>>>,
}

pub struct Export<'a> {
    book: &'a Gradebook,
    locale: Locale,
    /// The totals, then one for each assignment.
    tables: Vec<Table>,
}

/// Excel runs a cell of a CSV file that starts like a formula. An apostrophe makes it text.
fn as_text(cell: &str) -> String {
    if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{cell}")
    } else {
        cell.to_owned()
    }
}

pub fn with_comma(points: f64) -> String {
    points.to_string().replace('.', ",")
}

impl<'a> Export<'a> {
    pub fn new(
        book: &'a Gradebook,
        locale: Locale,
        title_of: impl Fn(&Question) -> String,
    ) -> Self {
        let (total, rows) = (locale.text("total"), || 0..book.members.len());
        let mut tables = vec![Table {
            name: locale.text("gradebook"),
            columns: book
                .sheets
                .iter()
                .map(|sheet| (sheet.assignment.title.clone(), sheet.most()))
                .chain([(total.clone(), book.most())])
                .collect(),
            rows: rows()
                .map(|row| {
                    book.sheets
                        .iter()
                        .map(|sheet| sheet.total(row))
                        .chain([book.total(row)])
                        .collect()
                })
                .collect(),
        }];
        for sheet in &book.sheets {
            let columns = (1..).zip(&sheet.questions).map(|(number, question)| {
                (format!("{number}. {}", title_of(question)), question.points)
            });
            tables.push(Table {
                name: sheet.assignment.title.clone(),
                columns: columns.chain([(total.clone(), sheet.most())]).collect(),
                rows: rows()
                    .map(|row| {
                        sheet.rows[row]
                            .iter()
                            .map(|cell| cell.points)
                            .chain([sheet.total(row)])
                            .collect()
                    })
                    .collect(),
            });
        }
        Self {
            book,
            locale,
            tables,
        }
    }

    /// Leaves out the totals of a gradebook that is about one assignment.
    pub fn without_totals(mut self) -> Self {
        self.tables.drain(..1.min(self.tables.len() - 1));
        self
    }

    fn headings(&self, table: &Table) -> Vec<String> {
        let points = table
            .columns
            .iter()
            .map(|(heading, most)| format!("{heading} / {}", with_comma(*most)));
        [self.locale.text("member-name"), self.locale.text("login")]
            .into_iter()
            .chain(points)
            .collect()
    }

    fn person(&self, row: usize) -> [&str; 2] {
        let member = &self.book.members[row];
        [&member.name, member.login.as_deref().unwrap_or_default()]
    }

    /// The first table, with the byte order mark, semicolons and decimal commas that Excel expects here.
    pub fn to_csv(&self) -> anyhow::Result<Vec<u8>> {
        let mut file = csv::WriterBuilder::new()
            .delimiter(b';')
            .terminator(csv::Terminator::CRLF)
            .from_writer("\u{feff}".as_bytes().to_vec());
        let table = &self.tables[0];
        file.write_record(self.headings(table).iter().map(|heading| as_text(heading)))?;
        for (row, points) in table.rows.iter().enumerate() {
            let points = points
                .iter()
                .map(|points| points.map(with_comma).unwrap_or_default());
            file.write_record(self.person(row).map(as_text).into_iter().chain(points))?;
        }
        Ok(file.into_inner()?)
    }

    pub fn to_xlsx(&self) -> Result<Vec<u8>, XlsxError> {
        let (mut workbook, heading_format) =
            (Workbook::new(), Format::new().set_bold().set_text_wrap());
        for (number, table) in (1..).zip(&self.tables) {
            // Excel forbids these in a sheet's name, and two sheets of one name.
            let name: String = table
                .name
                .chars()
                .filter(|letter| !"[]:*?/\\'".contains(*letter) && letter.len_utf16() == 1)
                .take(LONGEST_SHEET_NAME)
                .collect();
            let sheet = workbook
                .add_worksheet()
                .set_name(format!("{number} {name}").trim())?;
            sheet
                .set_freeze_panes(1, 1)?
                .set_column_range_width(0, 1, 28)?
                .set_column_range_width(2, table.columns.len() as u16 + 1, 16)?;
            for (column, heading) in (0..).zip(self.headings(table)) {
                sheet.write_string_with_format(0, column, heading, &heading_format)?;
            }
            for (row, points) in (1..).zip(&table.rows) {
                let [name, login] = self.person(row as usize - 1);
                sheet
                    .write_string(row, 0, name)?
                    .write_string(row, 1, login)?;
                for (column, points) in (2..).zip(points) {
                    points
                        .map(|points| sheet.write_number(row, column, points))
                        .transpose()?;
                }
            }
        }
        workbook.save_to_buffer()
    }
}
