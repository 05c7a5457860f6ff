//! Finds the names and logins in a table, whatever its columns are called.

use super::{Person, table::Table};
use crate::{
    classes::checked_name,
    error::{Invalid, Result, require},
    text,
};

/// A title or a note above the header takes no more rows than this.
const HEADER_WITHIN: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Column {
    FullName,
    LastName,
    FirstName,
    Patronymic,
    Login,
    Email,
}

/// Headings without their spaces and punctuation.
const HEADINGS: [(Column, &str); 6] = [
    (
        Column::FullName,
        "фио фи піб пі піп fullname name student learner studentname полноеимя повнеімя ученик ученица учащийся обучающийся \
         студент слушатель учень учениця ученьучениця слухач здобувач здобувачосвіти",
    ),
    (
        Column::LastName,
        "фамилия прізвище lastname surname familyname",
    ),
    (Column::FirstName, "имя імя firstname givenname"),
    (
        Column::Patronymic,
        "отчество побатькові middlename patronymic",
    ),
    (
        Column::Login,
        "логин логін login username имяпользователя імякористувача імявходу",
    ),
    (
        Column::Email,
        "email emailaddress mail почта элпочта электроннаяпочта адресэлектроннойпочты пошта елпошта електроннапошта \
         адресаелектронноїпошти електроннаадреса",
    ),
];
/// As in «ФИО студента» or «Прізвище, ім’я та по батькові».
const FULL_NAME_STARTS: [&str; 11] = [
    "фио",
    "піб",
    "фамилияимя",
    "фамилияиимя",
    "имяфамилия",
    "имяифамилия",
    "прізвищеімя",
    "прізвищетаімя",
    "прізвищейімя",
    "імяпрізвище",
    "імятапрізвище",
];
const TOTALS: [&str; 6] = ["итого", "всего", "разом", "усього", "всього", "total"];

fn letters(cell: &str) -> String {
    text::fold(cell)
        .chars()
        .filter(|letter| letter.is_alphabetic())
        .collect()
}

fn column(heading: &str) -> Option<Column> {
    let heading = letters(heading);
    let exact = HEADINGS
        .iter()
        .find(|(_, names)| names.split(' ').any(|name| name == heading))
        .map(|(column, _)| *column);
    let is_full = |start: &&str| {
        heading.starts_with(start)
            && (start.chars().count() > 3 || heading.contains("уч") || heading.contains("студ"))
    };
    exact.or(FULL_NAME_STARTS
        .iter()
        .any(is_full)
        .then_some(Column::FullName))
}

fn join<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    text::tidy(&parts.into_iter().collect::<Vec<_>>().join(" "))
}

fn under_headings(columns: &[Option<Column>], cells: &[String]) -> Person {
    let cell = |wanted| {
        columns
            .iter()
            .zip(cells)
            .find(|(column, _)| **column == Some(wanted))
            .map_or("", |(_, cell)| cell.as_str())
    };
    let first = |texts: [&str; 2]| {
        texts
            .into_iter()
            .find(|text| !text.is_empty())
            .unwrap_or_default()
            .to_owned()
    };
    let last = cell(Column::LastName);
    let full = cell(Column::FullName);
    // Beside a surname, "Name" is the given name.
    let given = first([
        cell(Column::FirstName),
        if full.contains(last) { "" } else { full },
    ]);
    let parts = join([last, &given, cell(Column::Patronymic)]);
    let login = first([cell(Column::Login), cell(Column::Email)]);
    Person {
        name: first([
            &first([if full.contains(last) { full } else { "" }, &parts]),
            &login,
        ]),
        login,
    }
}

/// With no header, cells with digits are row numbers, dates or groups, and one with an @ is an address.
fn without_headings(cells: &[String]) -> Person {
    let unnumbered = cells.iter().map(|cell| {
        cell.trim_start_matches(|letter: char| letter.is_ascii_digit() || ".) ".contains(letter))
    });
    let login = cells
        .iter()
        .flat_map(|cell| cell.split(' '))
        .find(|word| word.contains('@') && !word.starts_with('@'))
        .unwrap_or_default();
    let words = unnumbered
        .map(|cell| cell.replace(login, ""))
        .filter(|cell| {
            !cell.contains(|letter: char| letter.is_ascii_digit())
                && letters(cell).chars().count() > 1
        });
    let name = join(words.collect::<Vec<_>>().iter().map(String::as_str));
    let login = login.trim_matches(['<', '>']);
    Person {
        name: if name.is_empty() {
            login.to_owned()
        } else {
            name
        },
        login: login.to_owned(),
    }
}

pub fn people(table: &Table) -> Result<Vec<Person>> {
    let known = |cells: &[String]| cells.iter().filter_map(|cell| column(cell)).count();
    let header = (0..table.len().min(HEADER_WITHIN))
        .rev()
        .max_by_key(|index| known(&table[*index].1))
        .filter(|index| known(&table[*index].1) > 0);
    // A list with a column that says «студент» in every row has no header.
    let header = header.filter(|index| {
        table.get(index + 1).is_none_or(|(_, next)| {
            known(next) < known(&table[*index].1) || *next == table[*index].1
        })
    });
    let columns = header.map(|index| {
        table[index]
            .1
            .iter()
            .map(|cell| column(cell))
            .collect::<Vec<_>>()
    });
    let mut people = Vec::new();
    for (row, cells) in &table[header.map_or(0, |index| index + 1)..] {
        let person = columns.as_ref().map_or_else(
            || without_headings(cells),
            |columns| under_headings(columns, cells),
        );
        let is_repeated_header = header.is_some_and(|index| table[index].1 == *cells);
        let is_total = TOTALS
            .contains(&letters(person.name.split([' ', ':']).next().unwrap_or_default()).as_str());
        if !person
            .name
            .contains(|letter: char| letter.is_alphanumeric() || letter == '?')
            || is_repeated_header
            || is_total
        {
            continue;
        }
        check_name(&person.name, *row)?;
        people.push(person);
    }
    require(!people.is_empty(), Invalid::RosterEmpty)?;
    Ok(people)
}

fn check_name(name: &str, row: usize) -> Result<(), Invalid> {
    let name = name.to_owned();
    // Excel writes these in place of letters that the chosen encoding lacks.
    if name.contains(['?', '\u{fffd}']) {
        return Err(Invalid::RosterLostLetters { row, name });
    }
    if checked_name(&name).is_err() {
        return Err(Invalid::RosterLongName { row, name });
    }
    Ok(())
}
