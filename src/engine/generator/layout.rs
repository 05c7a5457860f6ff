//! Turns a pattern's statements into a program: its header, blank lines, labels and delays.

use fastrand::Rng;

use super::snippets::{DECOY, DELAY, LABEL};
use crate::engine::{Program, teaching::Concept};

const MAX_LINES: usize = 15;

/// The lines that can open a program. Each is added if the statements contain its key.
const HEADER: [(&str, &str); 5] = [
    ("fs.", "const fs = require('node:fs');"),
    ("slowHash(", "const { pbkdf2 } = require('node:crypto');"),
    ("log", "const log = console.log;"),
    (
        "slowHash(",
        "const slowHash = (done) =>\n  pbkdf2('pw', 'salt', 2e6, 8, 'md5', done);",
    ),
    (
        "sleep(",
        "const sleep = (ms) =>\n  new Promise((ok) => setTimeout(ok, ms));",
    ),
];

/// Where blank lines go. A program gets the widest spacing that fits.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Spacing {
    None,
    AfterFunctions,
    AfterHeaderToo,
    AroundAllBlocks,
}

impl Spacing {
    const WIDEST_FIRST: [Self; 4] = [
        Self::AroundAllBlocks,
        Self::AfterHeaderToo,
        Self::AfterFunctions,
        Self::None,
    ];

    /// Whether a blank line goes between two statements.
    fn separates(self, above: &str, below: &str) -> bool {
        match self {
            Self::None => false,
            Self::AfterFunctions | Self::AfterHeaderToo => is_function(above),
            Self::AroundAllBlocks => above.contains('\n') || below.contains('\n'),
        }
    }
}

fn is_function(statement: &str) -> bool {
    statement.starts_with("function") || statement.starts_with("async function")
}

/// The program made of these statements. `None` if it is too long.
pub fn lay_out(concept: Concept, statements: &[String], rng: &mut Rng) -> Option<Program> {
    let is_module = concept == Concept::EsModules;
    let name = if is_module { "main.mjs" } else { "main.js" };
    let mut header = String::new();
    if is_module {
        // Learners have to be told that it is a module, as the lesson's own programs do.
        header.push_str("// main.mjs\n");
    }
    for (key, line) in HEADER {
        if statements.iter().any(|statement| statement.contains(key)) {
            header.push_str(line);
            header.push('\n');
        }
    }

    let mut layouts = Spacing::WIDEST_FIRST
        .into_iter()
        .map(|spacing| spaced(&header, statements, spacing));
    let text = layouts.find(|text| text.lines().count() <= MAX_LINES)?;
    Some(Program::new(name, &filled(&text, rng)))
}

fn spaced(header: &str, statements: &[String], spacing: Spacing) -> String {
    let mut text = header.to_owned();
    if spacing >= Spacing::AfterHeaderToo {
        text.push('\n');
    }
    for (index, statement) in statements.iter().enumerate() {
        let has_blank_line = statements
            .get(index + 1)
            .is_some_and(|below| spacing.separates(statement, below));
        text.push_str(statement);
        text.push('\n');
        if has_blank_line {
            text.push('\n');
        }
    }
    text
}

/// Fills in random labels and delays.
fn filled(text: &str, rng: &mut Rng) -> String {
    let mut labels: Vec<char> = ('A'..='Z')
        .take(text.matches([LABEL, DECOY]).count())
        .collect();
    rng.shuffle(&mut labels);
    // No delay comes twice until all are used, which makes ties between timers rare.
    let mut delays = ["100", "200", "300", "400", "500"];
    rng.shuffle(&mut delays);
    let mut delays = delays.into_iter().cycle();

    let mut source = String::new();
    for character in text.chars() {
        match character {
            LABEL | DECOY => source.extend(labels.pop()),
            DELAY => source.extend(delays.next()),
            _ => source.push(character),
        }
    }
    source
}
