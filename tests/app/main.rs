//! The product through its real parts: the binary, HTTP and a SQLite file.

mod api;
mod cli;
mod course;
mod languages;
mod pages;
mod playground;
#[path = "../support/runaways.rs"]
mod runaways;
#[path = "../support/server.rs"]
mod server;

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
    bundled().exercises.iter().find(|other| other.id == exercise).unwrap().sample.in_language(lang)
}

fn orders(program: &Program) -> Vec<Order> {
    Checker::new(program).unwrap().orders(Rule::default()).unwrap().orders
}

/// The labels of a two-line exercise's timeout and immediate, as its source gives them.
fn timeout_and_immediate(exercise: &str, lang: Lang) -> [String; 2] {
    let source = program(exercise, lang).source;
    ["setTimeout", "setImmediate"].map(|call| source.split_once(call).unwrap().1.split('\'').nth(1).unwrap().to_owned())
}

/// Runs the binary in a folder, and returns its status and all that it printed.
fn run_in(folder: &Path, args: &[&str]) -> (i32, String) {
    let output = Command::new(server::BINARY).current_dir(folder).args(args).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// The same, in a new folder that holds these files.
fn run_with(files: &[(&str, &str)], args: &[&str]) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    run_in(folder.path(), args)
}
