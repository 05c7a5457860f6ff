//! The product through its real parts: the binary, HTTP and a SQLite file.

mod access;
mod accounts;
mod api;
mod assignments;
mod authoring;
mod classes;
mod cli;
mod course;
mod durability;
mod exams;
mod forms;
mod keys;
mod languages;
mod layers;
mod openapi;
mod pages;
mod playground;
mod privacy;
mod progress;
mod regrades;
mod released;
mod repeats;
#[path = "../support/runaways.rs"]
mod runaways;
mod school;
#[path = "../support/server/mod.rs"]
mod server;
mod sitting_model;
mod sources;
mod sql;
mod variants;
#[cfg(target_os = "linux")]
mod workers;

use std::{fs, path::Path, process::Command};

use loopquiz::{
    course::{Course, files},
    engine::{Checker, Order, Program, Rule},
    i18n::Lang,
};

fn bundled() -> Course {
    files::read(&files::bundled()).course
}

fn program(exercise: &str, lang: Lang) -> Program {
    bundled()
        .exercises
        .iter()
        .find(|other| *other.id == *exercise)
        .unwrap()
        .sample
        .in_language(lang)
}

fn orders(program: &Program) -> Vec<Order> {
    Checker::new(program)
        .unwrap()
        .orders(Rule::default())
        .unwrap()
        .orders
}

/// The labels of a two-line exercise's timeout and immediate, as its source gives them.
fn timeout_and_immediate(exercise: &str, lang: Lang) -> [String; 2] {
    let source = program(exercise, lang).source;
    ["setTimeout", "setImmediate"].map(|call| {
        source
            .split_once(call)
            .unwrap()
            .1
            .split('\'')
            .nth(1)
            .unwrap()
            .to_owned()
    })
}

/// Runs the binary in a folder, and returns its status and all that it printed.
fn run_in(folder: &Path, args: &[&str]) -> (i32, String) {
    let output = Command::new(server::BINARY)
        .current_dir(folder)
        .args(args)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

/// The same, in a new folder that holds these files.
fn run_with(files: &[(&str, &str)], args: &[&str]) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap())
            .and_then(|()| fs::write(path, text))
            .unwrap();
    }
    run_in(folder.path(), args)
}

/// The program of an exercise or a practice problem, as the API gives it.
fn served_program(server: &server::Server, id: &str) -> Program {
    let shown = server
        .get(&format!("/api/v1/exercises/{id}"), "")
        .expect(200)
        .json();
    let program = Program::new(
        if shown["module"] == "esm" {
            "main.mjs"
        } else {
            "main.js"
        },
        shown["code"].as_str().unwrap(),
    );
    Program {
        files: serde_json::from_value(shown["files"].clone()).unwrap(),
        ..program
    }
}

/// Waits for what the server does by itself.
#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    for _ in 0..3_000 {
        if holds() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    panic!("it did not happen within a minute");
}
