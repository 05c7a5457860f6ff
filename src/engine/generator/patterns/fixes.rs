//! The cures for races and for a blocked loop: work in chunks, and waiting for what has to come first.

use crate::engine::generator::{
    composer::{Composer, Difficulty},
    snippets::{Call, IMMEDIATE, SYNC, THEN, TICK, TIMEOUT, ZERO_TIMEOUT, block, labels, printing},
};

pub fn cure(composer: &mut Composer) -> Vec<String> {
    match composer.rng.u8(..3) {
        0 => chunks_by_callback(composer),
        1 => chunks_by_await(composer),
        _ => sequence(composer),
    }
}

fn chunks_by_callback(composer: &mut Composer) -> Vec<String> {
    let again = composer.pick(&[
        "setImmediate",
        "setImmediate",
        "process.nextTick",
        "queueMicrotask",
    ]);
    let items = format!("const items = {};", labels(3));
    let body = [
        "log(items.shift());".to_owned(),
        format!("if (items.length) {again}(work);"),
    ];
    let start = if composer.rng.bool() {
        "work();".to_owned()
    } else {
        format!("{again}(work);")
    };
    let work = format!("{items}\nfunction work() {}", block(&body));
    beside_other_work(composer, work, start)
}

fn chunks_by_await(composer: &mut Composer) -> Vec<String> {
    let pause = composer.pick(&["await null;", "await new Promise(setImmediate);"]);
    let body = composer.mix(0, vec!["log(item);".to_owned(), pause.to_owned()], &[]);
    let each_item = format!("for (const item of items) {}", block(&body));
    let work = format!("async function work(items) {}", block(&[each_item]));
    let start = format!("work({});", labels(3));
    beside_other_work(composer, work, start)
}

/// Puts chunked work beside an immediate, which shows whether the chunks let the loop turn or starve it.
fn beside_other_work(composer: &mut Composer, work: String, start: String) -> Vec<String> {
    let waiting = match composer.difficulty {
        Difficulty::Easy => printing(IMMEDIATE),
        difficulty => composer.callback(
            &[IMMEDIATE],
            difficulty.choose([2, 2, 3]),
            &[IMMEDIATE, TICK, THEN],
        ),
    };
    composer.top_level(
        vec![work],
        vec![start, waiting],
        &[SYNC, TICK, THEN, IMMEDIATE],
    )
}

const JOBS: [Call; 2] = [
    "const a = sleep(%).then(() => $);",
    "const b = sleep(%).then(() => $);",
];

/// Two sleeps that are awaited in turn, or together.
fn sequence(composer: &mut Composer) -> Vec<String> {
    let [a, b] = JOBS.map(printing);

    let mut body = match composer.rng.u8(..4) {
        0 => vec![a, "await a;".into(), b, "await b;".into()],
        1 => vec![a, b, "await a;".into(), "await b;".into()],
        2 => vec![a, b, "await Promise.race([a, b]);".into()],
        _ => vec![a, b, "await Promise.all([a, b]);".into()],
    };
    let last = if composer.difficulty == Difficulty::Hard {
        composer.body(2, Vec::new(), &[TIMEOUT, ZERO_TIMEOUT, THEN])
    } else {
        vec![printing(SYNC)]
    };
    body.extend(last);
    let start = composer.difficulty.choose([
        "main();",
        "main().then(() => log('@'));",
        "main().then(() => log('@'));",
    ]);
    let main = format!("async function main() {}", block(&body));
    composer.top_level(
        vec![main],
        vec![start.to_owned(), printing(TIMEOUT)],
        &[SYNC, ZERO_TIMEOUT, THEN],
    )
}
