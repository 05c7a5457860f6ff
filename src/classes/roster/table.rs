//! The cells of a list that was pasted, or saved as `.xlsx` or CSV.

use std::{collections::BTreeMap, io::Cursor};

use calamine::{Data, Reader, Xlsx};

use crate::{
    course::files::archive,
    error::{Invalid, Result, require},
    text,
};

pub const MOST_ROWS: usize = 5_000;
const MOST_COLUMNS: usize = 100;
/// Of those that fit equally well, the last wins: a name may well hold a comma.
const SEPARATORS: [u8; 4] = *b"|,;\t";

/// Each row that is not empty, with its number in the file.
pub type Table = Vec<(usize, Vec<String>)>;

pub fn from_file(bytes: &[u8]) -> Result<Table> {
    if bytes.starts_with(b"PK") {
        return from_workbook(bytes);
    }
    let text = text::decode(bytes);
    require(!text.contains('\0'), Invalid::RosterUnreadable)?;
    from_text(&text)
}

pub fn from_text(text: &str) -> Result<Table> {
    let text = text::with_plain_line_ends(text);
    let fit = |separator: &u8| {
        // A comma in a title line does not make the rows below it comma-separated.
        text.lines()
            .take(200)
            .filter(|line| {
                line.split('"')
                    .step_by(2)
                    .any(|outside| outside.as_bytes().contains(separator))
            })
            .count()
    };
    let separator = SEPARATORS.into_iter().max_by_key(fit).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut table = Table::new();
    for record in reader.records() {
        let record = record.map_err(|_| Invalid::RosterUnreadable)?;
        // A record's position is that of the blank lines before it.
        let line = |at: &csv::Position| {
            at.line() as usize
                + text
                    .bytes()
                    .skip(at.byte() as usize)
                    .take_while(|byte| *byte == b'\n')
                    .count()
        };
        let cells: Vec<String> = record.iter().take(MOST_COLUMNS).map(text::tidy).collect();
        if cells.iter().any(|cell| !cell.is_empty()) && !cells[0].starts_with("sep=") {
            table.push((record.position().map_or(0, line), cells));
        }
        require(table.len() <= MOST_ROWS, Invalid::RosterTooLong)?;
    }
    Ok(table)
}

/// The first sheet that holds anything. Cells are streamed, since one stray cell can make a sheet's range vast.
fn from_workbook(bytes: &[u8]) -> Result<Table> {
    archive::entries(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|_| Invalid::RosterUnreadable)?;
    let mut rows: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    for sheet in workbook.sheet_names() {
        let mut cells = workbook
            .worksheet_cells_reader(&sheet)
            .map_err(|_| Invalid::RosterUnreadable)?;
        while let Some(cell) = cells.next_cell().map_err(|_| Invalid::RosterUnreadable)? {
            let (row, column) = cell.get_position();
            let value = text::tidy(&Data::from(cell.get_value().clone()).to_string());
            if !value.is_empty() && (column as usize) < MOST_COLUMNS {
                let row = rows.entry(row as usize + 1).or_default();
                row.resize(row.len().max(column as usize + 1), String::new());
                row[column as usize] = value.chars().take(500).collect();
            }
            require(rows.len() <= MOST_ROWS, Invalid::RosterTooLong)?;
        }
        if !rows.is_empty() {
            break;
        }
    }
    Ok(rows.into_iter().collect())
}
