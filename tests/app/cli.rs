use loopquiz::i18n::Lang;
use serde_json::{Value, json};

use crate::{program, run_with, runaways::RUNAWAYS, server::Server, timeout_and_immediate};

fn json_of(files: &[(&str, &str)], args: &[&str]) -> (i32, Value) {
    let (status, text) = run_with(files, &[args, &["--json"]].concat());
    (
        status,
        serde_json::from_str(&text).unwrap_or_else(|_| panic!("{text}")),
    )
}

fn check(source: &str, answer: &str) -> (i32, Value) {
    json_of(
        &[("a.js", source), ("answer.txt", answer)],
        &["check", "a.js", "answer.txt"],
    )
}

#[test]
fn check_grades_the_three_founding_programs() {
    for (exercise, timeout_first) in [("top-level-pair", 0), ("pair-inside-read", 1)] {
        let source = program(exercise, Lang::Uk).source;
        let [timeout, immediate] = timeout_and_immediate(exercise, Lang::Uk);
        assert_eq!(check(&source, &format!("{immediate}\n{timeout}\n")).0, 0);
        assert_eq!(
            check(&source, &format!("{timeout}\n{immediate}\n")).0,
            timeout_first
        );
    }
    // No test could sit through this program's last timer.
    let blocked = "setTimeout(() => console.log('t')); const end = Date.now() + 2000; while (Date.now() < end); \
                console.log('s'); setTimeout(() => console.log('h'), 3600e3)";
    assert_eq!(check(blocked, "s\nt\nh").0, 0);
    let (status, report) = check(blocked, "t\ns\nh");
    assert_eq!(
        (
            status,
            &report["valid"],
            &report["first_wrong"],
            &report["rule"]
        ),
        (1, &json!(false), &json!(0), &json!("sync-first"))
    );
    assert_eq!(report["misconceptions"][0], "timers-interrupt");
}

#[test]
fn check_explains_in_the_language_asked_for() {
    let files = [
        ("a.js", "setTimeout(console.log, 0, 't'); console.log('s')"),
        ("b", "t\ns"),
    ];
    for (lang, word) in [
        ("en", "synchronous code"),
        ("ru", "синхронный код"),
        ("uk", "синхронний код"),
    ] {
        let (status, text) = run_with(&files, &["check", "a.js", "b", "--lang", lang]);
        assert!(status == 1 && text.contains(word), "{text}");
    }
}

#[test]
fn files_are_read_as_editors_save_them() {
    let source = "\u{feff}#!/usr/bin/env node\r\nconsole.log('з’єднано');\r\nconsole.log('b');\r\n";
    assert_eq!(
        check(source, "\u{feff}\r\n  з'єднано \r\n\r\nb\r\n\r\n").0,
        0
    );
    assert_eq!(check(source, "\nз’єднано\n\nc\n").1["first_wrong"], 3);
}

#[test]
fn orders_reports_its_status_in_words_json_and_the_exit_code() {
    let race = [(
        "a.js",
        "setTimeout(console.log, 0, 't'); setImmediate(console.error, 'i')",
    )];
    assert_eq!(
        run_with(&race, &["orders", "a.js"]),
        (
            0,
            "2 orders: a race.\n\nOrder 1:\n  i\n  t\n\nOrder 2:\n  t\n  i\n".into()
        )
    );
    let (_, report) = json_of(&race, &["orders", "a.js"]);
    assert_eq!(
        (&report["status"], &report["orders"][0]),
        (
            &json!("complete"),
            &json!({ "lines": ["t"], "output": ["i", "t"], "exit_code": 0, "node": [22, 24, 26] })
        )
    );

    let (status, report) = json_of(&[("a.js", "\nalert(1)")], &["orders", "a.js"]);
    assert_eq!((status, &report["status"]), (2, &json!("refused")));
    assert!(
        report["message"]
            .as_str()
            .unwrap()
            .starts_with("Line 2: `alert`")
    );
    assert_eq!(check("alert(1)", "1").0, 2);

    let (status, report) = json_of(
        &[(
            "a.js",
            "for (let i = 0; i < 12; i++) require('fs').stat('.', () => console.log(i))",
        )],
        &["orders", "a.js"],
    );
    assert_eq!((status, &report["status"]), (3, &json!("partial")));
    let (status, text) = run_with(&[], &["orders", "missing.js"]);
    assert!(
        status == 2 && text.contains("cannot read missing.js"),
        "{text}"
    );
}

#[test]
fn one_node_line_can_be_asked_for() {
    let files = [(
        "a.js",
        "require('fs').readFile(__filename, () => console.log('r')); setImmediate(console.log, 'i')",
    )];
    let count = |line| {
        json_of(&files, &["orders", "a.js", "--node", line]).1["orders"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!([count("22"), count("24"), count("26")], [1, 1, 2]);
    assert!(
        run_with(&files, &["orders", "a.js"])
            .1
            .contains("only on Node 26")
    );
}

#[test]
fn a_program_finds_the_files_beside_it_and_its_package_type() {
    let source = "const fs = require('fs'); const next = fs.readFileSync('data/first.txt', 'utf8');
                  console.log(fs.readFileSync(next, 'utf8'), fs.readdirSync('data')); \
                fs.readFile('none', (error) => console.log(error.code))";
    let (_, report) = json_of(
        &[
            ("app/a.js", source),
            ("app/data/first.txt", "second.txt"),
            ("app/second.txt", "found"),
        ],
        &["orders", "app/a.js"],
    );
    assert_eq!(
        report["orders"][0]["lines"],
        json!(["found [ 'first.txt' ]", "ENOENT"])
    );

    let files = [
        ("package.json", r#"{"type": "module"}"#),
        (
            "a.js",
            "process.nextTick(console.log, 'n'); Promise.resolve('p').then(console.log)",
        ),
    ];
    assert_eq!(
        json_of(&files, &["orders", "a.js"]).1["orders"][0]["lines"],
        json!(["p", "n"])
    );
}

#[test]
fn each_runaway_is_refused_for_what_it_is() {
    for (source, message) in RUNAWAYS {
        let (status, text) = run_with(&[("a.js", source)], &["orders", "a.js"]);
        assert!(status == 2 && text.contains(message), "{source}: {text}");
    }
}

#[test]
fn a_busy_port_is_named() {
    let server = Server::start();
    let (status, text) = run_with(
        &[],
        &[
            "serve",
            "--listen",
            server.url.trim_start_matches("http://"),
        ],
    );
    assert!(status == 1 && text.contains("is already in use"), "{text}");
}
