//! The cures for races and for a blocked loop: work in chunks, and waiting for what has to come first.

use crate::engine::generator::{
    code::{Call, IMMEDIATE, NOW, THEN, TICK, TIMER, ZERO, block, labels, printing},
    sketch::{Level, Sketch},
};

pub fn any(sketch: &mut Sketch) -> Vec<String> {
    match sketch.rng.u8(..3) {
        0 => chunks_by_callback(sketch),
        1 => chunks_by_await(sketch),
        _ => sequence(sketch),
    }
}

fn chunks_by_callback(sketch: &mut Sketch) -> Vec<String> {
    let again = sketch.pick(&[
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
    let start = if sketch.rng.bool() {
        "work();".to_owned()
    } else {
        format!("{again}(work);")
    };
    beside_other_work(
        sketch,
        format!("{items}\nfunction work() {}", block(&body)),
        start,
    )
}

fn chunks_by_await(sketch: &mut Sketch) -> Vec<String> {
    let pause = sketch.pick(&["await null;", "await new Promise(setImmediate);"]);
    let body = sketch.mix(0, vec!["log(item);".to_owned(), pause.to_owned()], &[]);
    let work = block(&[format!("for (const item of items) {}", block(&body))]);
    beside_other_work(
        sketch,
        format!("async function work(items) {work}"),
        format!("work({});", labels(3)),
    )
}

/// The immediate shows whether the chunks let the loop turn or starve it.
fn beside_other_work(sketch: &mut Sketch, work: String, start: String) -> Vec<String> {
    let waiting = match sketch.level {
        Level::Easy => printing(IMMEDIATE),
        level => sketch.nest(
            &[IMMEDIATE],
            level.choose([2, 2, 3]),
            &[IMMEDIATE, TICK, THEN],
        ),
    };
    sketch.script(
        vec![work],
        vec![start, waiting],
        &[NOW, TICK, THEN, IMMEDIATE],
    )
}

const JOBS: [Call; 2] = [
    "const a = sleep(%).then(() => $);",
    "const b = sleep(%).then(() => $);",
];

fn sequence(sketch: &mut Sketch) -> Vec<String> {
    let [a, b] = JOBS.map(printing);
    let wait = |statement: &str| statement.to_owned();
    let mut body = match sketch.rng.u8(..4) {
        0 => vec![a, wait("await a;"), b, wait("await b;")],
        1 => vec![a, b, wait("await a;"), wait("await b;")],
        2 => vec![a, b, wait("await Promise.race([a, b]);")],
        _ => vec![a, b, wait("await Promise.all([a, b]);")],
    };
    let last = if sketch.level == Level::Hard {
        sketch.body(2, Vec::new(), &[TIMER, ZERO, THEN])
    } else {
        vec![printing(NOW)]
    };
    body.extend(last);
    let start = sketch.level.choose([
        "main();",
        "main().then(() => log('@'));",
        "main().then(() => log('@'));",
    ]);
    let main = format!("async function main() {}", block(&body));
    sketch.script(
        vec![main],
        vec![start.to_owned(), printing(TIMER)],
        &[NOW, ZERO, THEN],
    )
}
