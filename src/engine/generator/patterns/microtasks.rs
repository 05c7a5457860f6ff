//! What runs between callbacks: promises, `await` and ticks, in CommonJS and in a module.

use crate::engine::generator::{
    composer::{Composer, Difficulty},
    snippets::{
        Call, IMMEDIATE, MICROTASK, SYNC, THEN, TICK, TIMEOUT, ZERO_TIMEOUT, block, busy_wait,
        calling, printing,
    },
};

const PROMISE_CALLS: &[Call] = &[SYNC, THEN, MICROTASK, ZERO_TIMEOUT];

pub fn promises(composer: &mut Composer) -> Vec<String> {
    let has_executor = composer.aims_at("executor-later") || composer.rng.bool();
    let promise = if has_executor {
        executor(composer)
    } else {
        chain(composer)
    };
    let mut required = vec![printing(SYNC), promise];
    let outer_calls = [THEN, ZERO_TIMEOUT];
    let inner_calls = [THEN, MICROTASK, ZERO_TIMEOUT];
    match composer.difficulty {
        Difficulty::Easy => {}
        Difficulty::Medium if composer.rng.bool() => required.push(chain(composer)),
        Difficulty::Medium => required.push(composer.callback(&outer_calls, 2, &inner_calls)),
        Difficulty::Hard => required.push(composer.callback(&outer_calls, 3, &inner_calls)),
    }
    composer.top_level(Vec::new(), required, PROMISE_CALLS)
}

fn executor(composer: &mut Composer) -> String {
    let is_late = composer.difficulty != Difficulty::Easy && composer.rng.bool();
    let resolve = if is_late {
        "setTimeout(resolve, 0);"
    } else {
        "resolve();"
    };
    let body = composer.body(1, vec![resolve.to_owned()], &[]);
    format!(
        "new Promise((resolve) => {}).then(() => log('@'));",
        block(&body)
    )
}

fn chain(composer: &mut Composer) -> String {
    let last = composer.pick(&["then", "then", "finally"]);
    let middle = if composer.difficulty == Difficulty::Hard {
        "\n  .then(() => log('@'))"
    } else {
        ""
    };
    format!("Promise.resolve()\n  .then(() => log('@')){middle}\n  .{last}(() => log('@'));")
}

pub fn awaits(composer: &mut Composer) -> Vec<String> {
    let pause = composer
        .pick(&["await null;", "await Promise.resolve();"])
        .to_owned();
    let start = composer
        .pick(&["run();", "run().then(() => log('@'));"])
        .to_owned();
    let function =
        |signature: &str, body: &[String]| format!("async function {signature} {}", block(body));
    let step = function(
        "step(before, after)",
        &[
            "log(before);".to_owned(),
            pause.clone(),
            "log(after);".to_owned(),
        ],
    );

    let mut functions = Vec::new();
    let mut required = Vec::new();
    match composer.difficulty {
        Difficulty::Medium if composer.rng.bool() => {
            functions.push(step);
            required = vec!["step('@', '@');".to_owned(); 2];
        }
        Difficulty::Hard => {
            let mut body = composer.body(2, Vec::new(), PROMISE_CALLS);
            composer.insert_inside(&mut body, "await step('@', '@');".to_owned());
            functions.push(step);
            functions.push(function("run()", &body));
            required.push(start);
        }
        difficulty => {
            let prints = difficulty.choose([2, 3, 3]);
            let mut body = composer.body(prints, Vec::new(), &[SYNC, SYNC, THEN, ZERO_TIMEOUT]);
            composer.insert_inside(&mut body, pause);
            functions.push(function("run()", &body));
            required.push(start);
        }
    }
    required.push(printing(SYNC));
    composer.top_level(functions, required, PROMISE_CALLS)
}

pub fn ticks(composer: &mut Composer) -> Vec<String> {
    let between = [TICK, TICK, THEN, MICROTASK];
    if composer.aims_at("microtasks-between-phases") {
        // Only the wait makes sure that both timers run in one phase.
        let required = vec![
            composer.sized_callback(&[ZERO_TIMEOUT], &between),
            printing(ZERO_TIMEOUT),
            printing(TICK),
        ];
        let mut statements = composer.top_level(Vec::new(), required, &[SYNC, THEN]);
        composer.insert_after(&mut statements, "setTimeout", busy_wait(10));
        return statements;
    }
    let mut required = composer.sized_callbacks(&[TICK, THEN, MICROTASK, ZERO_TIMEOUT], &between);
    required.extend([printing(TICK), printing(composer.pick(&[THEN, MICROTASK]))]);
    composer.top_level(Vec::new(), required, &[SYNC, SYNC, ZERO_TIMEOUT, TICK])
}

pub fn module(composer: &mut Composer) -> Vec<String> {
    let mut required = vec![printing(TICK), printing(composer.pick(&[THEN, MICROTASK]))];
    if composer.difficulty == Difficulty::Hard {
        // Inside an ordinary callback ticks come first again.
        let pair = vec![printing(TICK), printing(composer.pick(&[THEN, MICROTASK]))];
        let outer = composer.pick(&[ZERO_TIMEOUT, TIMEOUT, IMMEDIATE]);
        let body = composer.body(3, pair, &[]);
        required.push(calling(outer, &body));
    }
    let later = composer.pick(&[ZERO_TIMEOUT, IMMEDIATE]);
    let mut statements = composer.top_level(Vec::new(), required, &[SYNC, SYNC, TICK, THEN, later]);
    if composer.difficulty != Difficulty::Easy {
        let pause = composer.pick(&["await null;", "await Promise.resolve();", "await sleep(%);"]);
        composer.insert_inside(&mut statements, pause.to_owned());
    }
    statements
}
