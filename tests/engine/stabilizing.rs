//! Stable rewrites of programs whose orders depend on the bounds.

use loopquiz::engine::{
    Cause, Checker, Program,
    teaching::{StableRewrite, stable_rewrites},
};

use crate::{list, program};

const SLEEP: &str = "const sleep = (ms) => new Promise((done) => setTimeout(done, ms));";

/// Each stable rewrite as its changes and its number of orders, after checking it against the engine.
#[track_caller]
fn rewrites(source: &str) -> Vec<String> {
    let original = program(source);
    assert!(
        !Checker::new(&original).unwrap().is_stable().unwrap(),
        "already stable: {source}"
    );
    let describe = |found: StableRewrite| {
        let rewritten = Program {
            source: found.source,
            ..original.clone()
        };
        assert!(
            Checker::new(&rewritten).unwrap().is_stable().unwrap(),
            "{}",
            rewritten.source
        );
        assert_eq!(list(&rewritten).unwrap().orders.len(), found.orders);
        let changes: Vec<String> = found
            .changes
            .iter()
            .map(|change| format!("{}>{}", change.from, change.to))
            .collect();
        format!("{}: {}", changes.join(" "), found.orders)
    };
    stable_rewrites(&original)
        .unwrap()
        .into_iter()
        .map(describe)
        .collect()
}

#[test]
fn delays_are_spread_into_a_guarantee_and_drawn_into_a_race() {
    for (source, expected) in [
        (
            "setTimeout(log, 10, 'a'); setTimeout(log, 0, 'b')",
            ["10>100: 1", "10>2: 2"],
        ),
        (
            "setTimeout(log, 10, 'a'); setImmediate(log, 'b')",
            ["10>100: 1", "10>2: 2"],
        ),
        (
            "setTimeout(log, 40, 'a'); require('fs').readFile(__filename, () => log('b'))",
            ["40>100: 1", "40>2: 2"],
        ),
        (
            "setTimeout(log, 100, 'a'); spin(90); setTimeout(log, 0, 'b')",
            ["100>200: 1", "90>99: 2"],
        ),
        (
            "setTimeout(() => setTimeout(log, 50, 'a'), 50); setTimeout(log, 110, 'b')",
            ["110>200: 1", "50>2 50>2 110>3: 2"],
        ),
    ] {
        assert_eq!(rewrites(source), expected, "{source}");
    }
}

#[test]
fn a_delay_is_found_wherever_it_is_written() {
    for source in [
        &format!("{SLEEP} sleep(10).then(() => log('a')); sleep(0).then(() => log('b'))"),
        "function later(text, ms = 10) { setTimeout(log, ms, text) } later(7); later(8, 0)",
        "const { setTimeout: pause } = require('timers/promises'); pause(10, 7).then(log); pause(0, 8).then(log)",
        "import { setTimeout as pause } from 'node:timers/promises'; setImmediate(log, 7); await pause(10); log(8)",
        "require('timers/promises').setTimeout(10, 7).then(log); setImmediate(log, 8)",
        "const SLOW = 10, COUNT = 7; setTimeout(log, SLOW, COUNT); setTimeout(log, 0, 8)",
        "[10, 0].forEach((ms) => setTimeout(() => log(`${ms}ms`), ms))",
        "for (const job of [{ id: 7, ms: 10 }, { id: 8, ms: 0 }]) setTimeout(log, job.ms, job.id)",
    ] {
        assert_eq!(rewrites(source), ["10>100: 1", "10>2: 2"], "{source}");
    }
    assert_eq!(
        rewrites("for (let i = 2; i >= 0; i--) setTimeout(log, i * 10, i)"),
        ["10>100: 1"]
    );
    let waits = "setTimeout(log, 100, 'a'); const t = Date.now(); while (Date.now() - t < 90); setTimeout(log, 0, 'b')";
    assert_eq!(rewrites(waits), ["100>200: 1", "90>99: 2"]);
}

#[test]
fn as_few_delays_change_as_can() {
    assert_eq!(
        rewrites("setTimeout(log, 10, 'a'); setTimeout(log, 0, 'b'); setTimeout(log, 999, 'c')")[0],
        "10>100: 1"
    );
    // Raising 510 would push 600 up as well.
    assert_eq!(
        rewrites("setTimeout(log, 510, 'a'); setTimeout(log, 500, 'b'); setTimeout(log, 600, 'c')")
            [0],
        "500>400: 1"
    );
}

#[test]
fn a_race_that_no_delay_decides_stays() {
    let source = "setTimeout(log, 0, 'a'); setImmediate(log, 'b'); setTimeout(log, 310, 'c'); setTimeout(log, 300, 'd')";
    assert_eq!(rewrites(source)[0], "310>400: 2");
}

#[test]
fn an_interval_keeps_its_number_of_ticks() {
    let source = "const id = setInterval(log, 10, 'a'); setTimeout(() => clearInterval(id), 35)";
    assert_eq!(rewrites(source)[0], "10>200 35>700: 1");
}

#[test]
fn nothing_is_proposed_if_no_literal_helps() {
    let source =
        "setTimeout(log, Number('10'), 'a'); setTimeout(log, 0, 'b'); setTimeout(log, 900, 'c')";
    assert_eq!(rewrites(source), [""; 0]);
}

#[test]
fn only_the_literal_is_rewritten() {
    let source = |delay| {
        format!(
            "\n// десять: 10\nsetTimeout(log,  /*<*/{delay}/*>*/ , 10);\n\tsetTimeout(log, 0, '10 ms')"
        )
    };
    let found = stable_rewrites(&program(&source(10))).unwrap();
    assert_eq!(found[0].source, program(&source(100)).source);
    assert_eq!(found[1].source, program(&source(2)).source);
    assert_eq!(found[0].changes[0].line, 3);
}

#[test]
fn a_stable_program_is_left_alone() {
    for delay in [2, 100] {
        assert_eq!(
            stable_rewrites(&program(&format!(
                "setTimeout(log, {delay}, 'a'); setTimeout(log, 0, 'b')"
            ))),
            Ok(vec![])
        );
    }
}

#[test]
fn a_refusal_is_passed_on() {
    assert_eq!(
        stable_rewrites(&program("setTimeout(log, Math.random())"))
            .unwrap_err()
            .cause,
        Cause::Random
    );
}
