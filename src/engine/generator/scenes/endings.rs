//! Errors, and the ways in which a process ends.

use crate::engine::generator::{
    code::{Call, IMMEDIATE, NOW, THEN, TICK, TIMER, ZERO, calling, printing},
    sketch::{Level, Sketch},
};

const ON_EXIT: Call = "process.on('exit', () => $);";
const BEFORE_EXIT: Call = "process.once('beforeExit', () => $);";
const ON_UNCAUGHT: Call = "process.on('uncaughtException', () => $);";
const THROW: &str = "throw new Error('boom');";

const RESCUES: [&str; 3] = [
    "Promise.reject(new Error('oops'))\n  .then(() => log('#'))\n  .catch(() => log('@'));",
    "Promise.reject(new Error('oops'))\n  .catch(() => log('@'))\n  .then(() => log('@'));",
    "Promise.reject(new Error('oops'))\n  .finally(() => log('@'))\n  .catch(() => log('@'));",
];

pub fn trouble(sketch: &mut Sketch) -> Vec<String> {
    let (listeners, mut given) = if sketch.rng.u8(..3) == 0 {
        survived(sketch)
    } else {
        fatal(sketch)
    };
    if sketch.level == Level::Hard {
        given.push(sketch.pick(&RESCUES).to_owned());
    }
    let later = sketch.pick(&[ZERO, IMMEDIATE]);
    sketch.script(listeners, given, &[NOW, TICK, THEN, later])
}

/// The listeners and the statements of a program that lives through a throw.
fn survived(sketch: &mut Sketch) -> (Vec<String>, Vec<String>) {
    let listeners = vec![
        printing(ON_UNCAUGHT),
        printing(sketch.pick(&[ON_EXIT, BEFORE_EXIT])),
    ];
    // No ticks here: when those that a throw leaves behind run is a detail that differs between versions.
    let mut body = sketch.body(sketch.level.choose([1, 2, 1]), Vec::new(), &[ZERO, TIMER]);
    body.push(THROW.to_owned());
    (listeners, vec![calling(TIMER, &body)])
}

/// The same for one that ends with work still waiting.
fn fatal(sketch: &mut Sketch) -> (Vec<String>, Vec<String>) {
    let doomed = |call| printing(call).replace('@', "#");
    let ending = sketch.pick(&[
        THROW,
        "process.exit(0);",
        "process.exit(1);",
        "Promise.reject(new Error('boom'));",
    ]);
    let mut listeners = vec![printing(ON_EXIT)];
    let mut body = vec![printing(NOW)];
    if sketch.level == Level::Easy || sketch.rng.bool() {
        body.push(doomed(sketch.pick(&[ZERO, IMMEDIATE])));
    } else {
        listeners.push(doomed(BEFORE_EXIT));
    }
    if sketch.level == Level::Medium {
        // A rejection is noticed only after the ticks and microtasks have run.
        let call = sketch.pick(&[TICK, THEN]);
        body.push(if ending.starts_with("Promise") {
            printing(call)
        } else {
            doomed(call)
        });
    }
    sketch.rng.shuffle(&mut body);
    body.push(ending.to_owned());
    (listeners, vec![calling(TIMER, &body)])
}
