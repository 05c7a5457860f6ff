//! Turns a scene's statements into a program: its header, blank lines, labels and delays.

use fastrand::Rng;

use super::code::{DECOY, DELAY, LABEL};
use crate::engine::{Program, teaching::Concept};

const MAX_LINES: usize = 15;

/// Each is added if the statements contain its key.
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

/// Where blank lines go. A program gets the airiest spacing that fits.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Spacing {
    None,
    AfterFunctions,
    AfterHeaderToo,
    AroundAllBlocks,
}

impl Spacing {
    const AIRIEST_FIRST: [Self; 4] = [
        Self::AroundAllBlocks,
        Self::AfterHeaderToo,
        Self::AfterFunctions,
        Self::None,
    ];

    fn parts(self, above: &str, below: &str) -> bool {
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

/// Nothing if it is too long.
pub fn lay_out(concept: Concept, statements: &[String], rng: &mut Rng) -> Option<Program> {
    // Learners have to be told that it is a module, as the lesson's own programs do.
    let (name, title) = if concept == Concept::EsModules {
        ("main.mjs", "// main.mjs\n")
    } else {
        ("main.js", "")
    };
    let needed = HEADER
        .iter()
        .filter(|(key, _)| statements.iter().any(|statement| statement.contains(key)));
    let header = needed.fold(title.to_owned(), |header, (_, line)| header + line + "\n");

    let mut layouts = Spacing::AIRIEST_FIRST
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
        let is_parted = statements
            .get(index + 1)
            .is_some_and(|below| spacing.parts(statement, below));
        text.extend([statement.as_str(), if is_parted { "\n\n" } else { "\n" }]);
    }
    text
}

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
    for mark in text.chars() {
        match mark {
            LABEL | DECOY => source.extend(labels.pop()),
            DELAY => source.extend(delays.next()),
            _ => source.push(mark),
        }
    }
    source
}
