//! The engine through its library interface: a program in, orders and explanations out.

mod explanations;
#[path = "../support/generator.rs"]
mod generator;
mod misconceptions;
mod practice;
mod properties;
mod real_node;
#[path = "../support/records.rs"]
mod records;
mod refusals;
mod stabilizing;
mod timing;
mod variants;

use std::{collections::BTreeSet, fs};

use loopquiz::engine::{
    Answer, Checker, Orders, Program, Refusal, Rule,
    teaching::{Diagnosis, review},
};

const SPIN: &str = "function spin(ms) { const end = Date.now() + ms; while (Date.now() < end); }";

/// A program with `log` and `spin`, a busy-wait, defined on its first line.
fn program(source: &str) -> Program {
    let spin = if source.contains("spin(") { SPIN } else { "" };
    Program::new(
        "main.js",
        &format!("const log = console.log; {spin} {source}"),
    )
}

/// The refusal of a program that has to be refused.
#[track_caller]
fn refusal_of(source: &str) -> Refusal {
    list(&program(source)).expect_err(source)
}

fn list(program: &Program) -> Result<Orders, Refusal> {
    Checker::new(program)?.orders(Rule::default())
}

/// Asserts that a program has exactly these orders, each written with spaces between its lines.
#[track_caller]
fn assert_orders(source: &str, expected: &[&str]) {
    let Orders { orders, cut_short } = list(&program(source)).unwrap();
    assert_eq!(cut_short, None, "{source}");
    let listed: BTreeSet<String> = orders.iter().map(|order| order.output.join(" ")).collect();
    assert_eq!(
        listed,
        expected.iter().map(|order| order.to_string()).collect(),
        "{source}"
    );
}

/// An answer written with spaces between its lines.
fn answer(lines: &str) -> Answer {
    Answer::from_lines(lines.split_whitespace().map(str::to_owned).collect())
}

/// The diagnosis of an answer that has to be wrong.
#[track_caller]
fn diagnose(program: &Program, answer: &Answer) -> Diagnosis {
    let checker = Checker::new(program).unwrap();
    let review = review(checker, program, Rule::default(), answer).unwrap();
    review
        .diagnosis
        .unwrap_or_else(|| panic!("{:?} is not wrong for {}", answer.lines, program.source))
}

/// The programs of `tests/cases`, each with its record.
fn cases() -> Vec<(Program, serde_json::Value)> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let paths: BTreeSet<_> = folder.map(|entry| entry.unwrap().path()).collect();
    let programs = paths.iter().filter(|path| {
        path.extension()
            .is_some_and(|end| end == "js" || end == "mjs")
    });
    let read = |path: &std::path::PathBuf| {
        let name = path.file_name().unwrap().to_str().unwrap();
        let program = Program::new(name, &fs::read_to_string(path).unwrap());
        let record = fs::read(path.with_extension("orders.json")).unwrap();
        (program, serde_json::from_slice(&record).unwrap())
    };
    programs.map(read).collect()
}
