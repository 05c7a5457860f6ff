//! Errors, and the ways in which a process ends.

use crate::engine::generator::{
    composer::{Composer, Difficulty},
    snippets::{Call, IMMEDIATE, SYNC, THEN, TICK, TIMEOUT, ZERO_TIMEOUT, calling, printing},
};

const ON_EXIT: Call = "process.on('exit', () => $);";
const BEFORE_EXIT: Call = "process.once('beforeExit', () => $);";
const ON_UNCAUGHT: Call = "process.on('uncaughtException', () => $);";
const THROW: &str = "throw new Error('boom');";

const CAUGHT_REJECTIONS: [&str; 3] = [
    "Promise.reject(new Error('oops'))\n  .then(() => log('#'))\n  .catch(() => log('@'));",
    "Promise.reject(new Error('oops'))\n  .catch(() => log('@'))\n  .then(() => log('@'));",
    "Promise.reject(new Error('oops'))\n  .finally(() => log('@'))\n  .catch(() => log('@'));",
];

/// How a program ends.
struct Ending {
    /// Its listeners on `process`.
    listeners: Vec<String>,
    /// The timer whose callback throws or exits.
    timer: String,
}

pub fn error_or_exit(composer: &mut Composer) -> Vec<String> {
    let Ending { listeners, timer } = if composer.rng.u8(..3) == 0 {
        survived(composer)
    } else {
        fatal(composer)
    };
    let mut required = vec![timer];
    if composer.difficulty == Difficulty::Hard {
        required.push(composer.pick(&CAUGHT_REJECTIONS).to_owned());
    }
    let later = composer.pick(&[ZERO_TIMEOUT, IMMEDIATE]);
    composer.top_level(listeners, required, &[SYNC, TICK, THEN, later])
}

/// A throw that the program lives through.
fn survived(composer: &mut Composer) -> Ending {
    let listeners = vec![
        printing(ON_UNCAUGHT),
        printing(composer.pick(&[ON_EXIT, BEFORE_EXIT])),
    ];
    // No ticks here: when those that a throw leaves behind run is a detail that differs between versions.
    let mut body = composer.body(
        composer.difficulty.choose([1, 2, 1]),
        Vec::new(),
        &[ZERO_TIMEOUT, TIMEOUT],
    );
    body.push(THROW.to_owned());
    Ending {
        listeners,
        timer: calling(TIMEOUT, &body),
    }
}

/// An end that comes with work still waiting.
fn fatal(composer: &mut Composer) -> Ending {
    let doomed = |call| printing(call).replace('@', "#");
    let ending = composer.pick(&[
        THROW,
        "process.exit(0);",
        "process.exit(1);",
        "Promise.reject(new Error('boom'));",
    ]);
    let mut listeners = vec![printing(ON_EXIT)];
    let mut body = vec![printing(SYNC)];
    if composer.difficulty == Difficulty::Easy || composer.rng.bool() {
        body.push(doomed(composer.pick(&[ZERO_TIMEOUT, IMMEDIATE])));
    } else {
        listeners.push(doomed(BEFORE_EXIT));
    }
    if composer.difficulty == Difficulty::Medium {
        // A rejection is noticed only after the ticks and microtasks have run.
        let call = composer.pick(&[TICK, THEN]);
        let still_runs = ending.starts_with("Promise");
        body.push(if still_runs {
            printing(call)
        } else {
            doomed(call)
        });
    }
    composer.rng.shuffle(&mut body);
    body.push(ending.to_owned());
    Ending {
        listeners,
        timer: calling(TIMEOUT, &body),
    }
}
