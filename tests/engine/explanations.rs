//! Each kind of wrong answer gets the right explanation, and the stepper shows why.

use std::collections::BTreeSet;

use loopquiz::{
    course::topics,
    engine::{
        Answer, Order, grade,
        teaching::{Statement, walk},
    },
    i18n::Locale,
};

use crate::{answer, cases, diagnose, list, program};

/// Asserts that each statement has its words in both languages. A missing message or argument
/// panics in a test build.
pub fn assert_worded<'a>(statements: impl IntoIterator<Item = &'a Statement>) {
    for statement in statements {
        for locale in [Locale::Ru, Locale::Uk] {
            assert_ne!(
                locale.say(statement, &str::to_owned).to_string(),
                statement.rule
            );
        }
    }
}

fn in_english(statement: &Statement) -> String {
    Locale::En.say(statement, &str::to_owned).to_string()
}

#[test]
fn each_cause_gets_its_own_rule() {
    const READ: &str = "require('fs').readFile(__filename, () => { setTimeout(log, 0, 't'); setImmediate(log, 'i') })";
    for (source, wrong, rule) in [
        ("log('a'); log('b')", "b a", "same-callback"),
        ("setTimeout(log, 0, 't'); log('s')", "t s", "sync-first"),
        (
            "setTimeout(() => { log('a'); process.nextTick(log, 'n'); log('b') })",
            "a n b",
            "run-to-completion",
        ),
        (
            "setTimeout(() => { log('a'); setImmediate(log, 'b') })",
            "b a",
            "not-scheduled",
        ),
        (
            "new Promise((ok) => setTimeout(() => ok(log('t')))).then(() => log('p'))",
            "p t",
            "promise-pending",
        ),
        (
            "setTimeout(async () => { log('a'); await 0; log('b') })",
            "b a",
            "after-await",
        ),
        (
            "queueMicrotask(() => log('m')); process.nextTick(log, 'n')",
            "m n",
            "ticks-first",
        ),
        (
            "queueMicrotask(() => { process.nextTick(log, 'n'); queueMicrotask(() => log('m')) })",
            "n m",
            "microtasks-finish-first",
        ),
        (
            "process.nextTick(log, 'n'); queueMicrotask(() => log('m')); export {}",
            "n m",
            "module-microtasks-first",
        ),
        (
            "queueMicrotask(() => log('a')); queueMicrotask(() => log('b'))",
            "b a",
            "microtask-order",
        ),
        (
            "Promise.resolve().then(() => log('a')); Promise.resolve().then().then().then(() => log('b'))",
            "b a",
            "chain-steps",
        ),
        (
            "process.nextTick(log, 'a'); process.nextTick(log, 'b')",
            "b a",
            "tick-order",
        ),
        (
            "setImmediate(log, 'a'); setImmediate(log, 'b')",
            "b a",
            "immediate-order",
        ),
        (
            "setTimeout(log, 0, 't'); queueMicrotask(() => log('m'))",
            "t m",
            "microtasks-before-loop",
        ),
        (
            "setTimeout(log, 100, 't'); setImmediate(log, 'i')",
            "t i",
            "timer-not-due",
        ),
        (
            "setTimeout(log, 200, 'a'); setTimeout(log, 100, 'b')",
            "a b",
            "timer-deadline",
        ),
        (
            "setTimeout(log, 1, 'a'); setTimeout(log, 0, 'b')",
            "b a",
            "timer-order",
        ),
        (
            "setTimeout(log, 100, 'a'); spin(200); setTimeout(log, 0, 'b')",
            "b a",
            "timer-set-earlier",
        ),
        (
            "setTimeout(() => {}, 100); setTimeout(log, 200, 'b'); spin(200); setTimeout(log, 100, 'a'); spin(200)",
            "b a",
            "timer-list",
        ),
        (READ, "t i", "check-after-poll"),
        (
            "setTimeout(() => { setTimeout(log, 0, 't'); setImmediate(log, 'i') })",
            "t i",
            "check-after-timers",
        ),
        (
            "setImmediate(log, 'i'); setTimeout(log, 0, 't'); spin(5)",
            "i t",
            "timer-already-due",
        ),
        (
            "setImmediate(() => { setImmediate(log, 'i'); setTimeout(log, 0, 't'); spin(5) })",
            "i t",
            "nested-immediate",
        ),
        (
            "const fs = require('fs'); fs.stat('.', () => { fs.stat('.', () => log('s')); setImmediate(log, 'i') })",
            "s i",
            "next-poll",
        ),
        (
            "process.on('exit', () => log('x')); setTimeout(log, 0, 't')",
            "x t",
            "exit-last",
        ),
        (
            "const t = setTimeout(() => {\nlog('t') });\nclearTimeout(t)",
            "t",
            "cancelled",
        ),
        (
            "let t; for (const n of 'ab') { clearTimeout(t); t = setTimeout(log, 9, n + n) }",
            "aa",
            "cancelled",
        ),
        (
            "process.on('unhandledRejection', () => log('u')); Promise.reject(); setImmediate(log, 'i')",
            "i u",
            "rejections-at-once",
        ),
        (
            "setTimeout(() => log('t'), 50).unref()",
            "t",
            "unreferenced",
        ),
        (
            "setTimeout(() => log('t')); throw new Error('x')",
            "t",
            "crashed",
        ),
        ("setTimeout(() => log('t')); process.exit()", "t", "exited"),
        (
            "new Promise(() => {}).then(() => log('p'))",
            "p",
            "never-called",
        ),
        (
            "process.on('uncaughtException', () => log('h')); process.nextTick(log, 'n'); throw 1",
            "n h",
            "error-listener-at-once",
        ),
        (
            "process.on('unhandledRejection', (r) => { log(r); process.nextTick(log, r + r) }); \
                Promise.reject('a'); Promise.reject('b')",
            "a aa b bb",
            "rejections-together",
        ),
        ("log('a')", "a a", "extra-line"),
        ("log('a')", "z", "never-printed"),
        ("log('a'); setTimeout(log, 0, 'b')", "a", "missing-lines"),
    ] {
        let reason = diagnose(&program(source), &answer(wrong)).reason;
        assert_eq!(reason.rule, rule, "{source}");
        assert!(
            topics::section_for(rule).is_some(),
            "{rule} links to no lesson"
        );
        assert_worded([&reason]);
    }
}

#[test]
fn an_explanation_names_the_lines_their_source_and_the_rule() {
    let source = "require('fs').readFile(__filename, () => {\nsetTimeout(() => log('timeout'));\n\
                setImmediate(() => log('immediate'));\n})";
    let reason = diagnose(&program(source), &answer("timeout immediate")).reason;
    assert_eq!(
        in_english(&reason),
        "`timeout` cannot come here: `immediate` comes first. Both were scheduled in the poll phase, where the `fs.readFile` \
         callback (line 1) ran, and check follows poll, so the `setImmediate` callback (line 3) runs before any timer."
    );
}

#[test]
fn a_wrong_ending_is_explained() {
    let ending = |source, code| {
        let wrong = Answer {
            exit_code: Some(code),
            ..answer("a")
        };
        diagnose(&program(source), &wrong).reason.rule
    };
    assert_eq!(ending("log('a'); Promise.reject(1)", 0), "ends-in-crash");
    assert_eq!(ending("log('a')", 1), "ends-with-code");
}

#[test]
fn an_order_that_needs_a_longer_stall_is_told_how_long() {
    let stall = |source, wrong| diagnose(&program(source), &answer(wrong)).stall_ms;
    assert_eq!(
        stall("setTimeout(log, 50, 'a'); setTimeout(log, 0, 'b')", "a b"),
        Some(49)
    );
    assert_eq!(
        stall("setTimeout(log, 0, 'a'); setTimeout(log, 0, 'b')", "b a"),
        None
    );
}

/// The wrong answers that swap two neighbouring lines of an order.
fn wrong_swaps(orders: &[Order]) -> Vec<Answer> {
    let mut swaps = BTreeSet::new();
    for order in orders {
        for index in 1..order.output.len() {
            let mut lines = order.output.clone();
            lines.swap(index - 1, index);
            swaps.insert(lines);
        }
    }
    swaps
        .into_iter()
        .map(Answer::from_lines)
        .filter(|answer| !grade(orders, answer).is_valid())
        .collect()
}

/// With `--nocapture` this prints every explanation, for reading against its program.
#[test]
fn every_swap_of_neighbours_in_the_cases_gets_a_specific_rule() {
    let mut wrong = 0;
    let mut general = Vec::new();
    for (program, _) in cases() {
        let Ok(listed) = list(&program) else { continue };
        for answer in wrong_swaps(&listed.orders) {
            let diagnosis = diagnose(&program, &answer);
            println!(
                "{}: {}\n  {} {:?}",
                program.name,
                answer.lines.join(" | "),
                in_english(&diagnosis.reason),
                diagnosis.misconceptions
            );
            assert_worded(&diagnosis.statements().collect::<Vec<_>>());
            wrong += 1;
            if topics::section_for(&diagnosis.reason.rule).is_none() {
                general.push((program.name.clone(), answer.lines));
            }
        }
    }
    println!("{wrong} wrong answers");
    assert!(wrong > 300);
    assert_eq!(general, []);
}

#[test]
fn callbacks_of_one_call_are_told_apart() {
    let reason = diagnose(
        &program("for (const n of 'ab') setImmediate(log, n)"),
        &answer("b a"),
    )
    .reason;
    let text = in_english(&reason);
    assert!(
        text.contains(
            "(line 1, prints `a`) was set before the `setImmediate` callback (line 1, prints `b`)"
        ),
        "{text}"
    );
}

/// Each frame's rule, line and clock, for the program's order that begins with `first`.
fn frames(source: &str, first: &str) -> Vec<(String, u32, i64)> {
    let program = program(source);
    let orders = list(&program).unwrap().orders;
    let order = orders.iter().find(|order| order.output[0] == first);
    let walk = walk(&program, order.unwrap()).unwrap().unwrap();
    walk.frames
        .into_iter()
        .map(|frame| (frame.says.rule, frame.line, frame.clock))
        .collect()
}

#[test]
fn the_stepper_shows_the_stall_behind_a_rare_order_the_wait_and_the_await() {
    let race = "setTimeout(log, 5, 'a');\nsetTimeout(log, 0, 'b')";
    assert!(frames(race, "a").contains(&("step-stall".into(), 2, 4)));
    assert!(
        frames(race, "b")
            .iter()
            .all(|(rule, ..)| rule != "step-stall")
    );
    let waits = "const end = Date.now() + 600;\nwhile (Date.now() < end);\nlog('a')";
    assert!(frames(waits, "a").contains(&("step-busy".into(), 2, 600)));
    let paused = frames(
        "(async () => {\nawait (async () => 1)();\n\nlog('a') })()",
        "a",
    );
    assert!(
        paused.contains(&("step-await".into(), 2, 0))
            && paused.contains(&("step-run".into(), 2, 0)),
        "{paused:?}"
    );
}

#[test]
fn a_line_is_said_to_come_first_only_if_it_always_does() {
    let hashes = program(
        "for (const n of '12345') require('crypto').pbkdf2('a', 'b', 2e4, 8, 'sha1', () => log(n))",
    );
    let text = in_english(&diagnose(&hashes, &answer("5 1 2 3 4")).reason);
    assert!(
        text.starts_with("`5` cannot come here: another line comes first, such as"),
        "{text}"
    );
}
