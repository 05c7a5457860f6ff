//! What runs between callbacks: promises, `await` and ticks, in CommonJS and in a module.

use crate::engine::generator::{
    code::{
        Call, IMMEDIATE, MICROTASK, NOW, THEN, TICK, TIMER, ZERO, block, busy_wait, calling,
        printing,
    },
    sketch::{Level, Sketch},
};

const PROMISE_CALLS: &[Call] = &[NOW, THEN, MICROTASK, ZERO];

pub fn promises(sketch: &mut Sketch) -> Vec<String> {
    let has_executor = sketch.aims_at("executor-later") || sketch.rng.bool();
    let mut given = vec![
        printing(NOW),
        if has_executor {
            executor(sketch)
        } else {
            chain(sketch)
        },
    ];
    match sketch.level {
        Level::Easy => {}
        Level::Medium if sketch.rng.bool() => given.push(chain(sketch)),
        Level::Medium => given.push(sketch.nest(&[THEN, ZERO], 2, &[THEN, MICROTASK, ZERO])),
        Level::Hard => given.push(sketch.nest(&[THEN, ZERO], 3, &[THEN, MICROTASK, ZERO])),
    }
    sketch.script(Vec::new(), given, PROMISE_CALLS)
}

fn executor(sketch: &mut Sketch) -> String {
    let is_late = sketch.level != Level::Easy && sketch.rng.bool();
    let resolve = if is_late {
        "setTimeout(resolve, 0);"
    } else {
        "resolve();"
    };
    let body = sketch.body(1, vec![resolve.to_owned()], &[]);
    format!(
        "new Promise((resolve) => {}).then(() => log('@'));",
        block(&body)
    )
}

fn chain(sketch: &mut Sketch) -> String {
    let last = sketch.pick(&["then", "then", "finally"]);
    let middle = if sketch.level == Level::Hard {
        "\n  .then(() => log('@'))"
    } else {
        ""
    };
    format!("Promise.resolve()\n  .then(() => log('@')){middle}\n  .{last}(() => log('@'));")
}

pub fn awaits(sketch: &mut Sketch) -> Vec<String> {
    let pause = sketch
        .pick(&["await null;", "await Promise.resolve();"])
        .to_owned();
    let start = sketch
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

    let (functions, mut given) = match sketch.level {
        Level::Medium if sketch.rng.bool() => (vec![step], vec!["step('@', '@');".to_owned(); 2]),
        Level::Hard => {
            let mut body = sketch.body(2, Vec::new(), PROMISE_CALLS);
            sketch.insert_inside(&mut body, "await step('@', '@');".to_owned());
            (vec![step, function("run()", &body)], vec![start])
        }
        level => {
            let mut body =
                sketch.body(level.choose([2, 3, 3]), Vec::new(), &[NOW, NOW, THEN, ZERO]);
            sketch.insert_inside(&mut body, pause);
            (vec![function("run()", &body)], vec![start])
        }
    };
    given.push(printing(NOW));
    sketch.script(functions, given, PROMISE_CALLS)
}

pub fn ticks(sketch: &mut Sketch) -> Vec<String> {
    let between = [TICK, TICK, THEN, MICROTASK];
    if sketch.aims_at("microtasks-between-phases") {
        // Only the wait makes sure that both timers run in one phase.
        let given = vec![
            sketch.tree(&[ZERO], &between),
            printing(ZERO),
            printing(TICK),
        ];
        let mut script = sketch.script(Vec::new(), given, &[NOW, THEN]);
        sketch.insert_after(&mut script, "setTimeout", busy_wait(10));
        return script;
    }
    let mut given = sketch.trees(&[TICK, THEN, MICROTASK, ZERO], &between);
    given.extend([printing(TICK), printing(sketch.pick(&[THEN, MICROTASK]))]);
    sketch.script(Vec::new(), given, &[NOW, NOW, ZERO, TICK])
}

pub fn module(sketch: &mut Sketch) -> Vec<String> {
    let mut given = vec![printing(TICK), printing(sketch.pick(&[THEN, MICROTASK]))];
    if sketch.level == Level::Hard {
        // Inside an ordinary callback ticks come first again.
        let pair = vec![printing(TICK), printing(sketch.pick(&[THEN, MICROTASK]))];
        given.push(calling(
            sketch.pick(&[ZERO, TIMER, IMMEDIATE]),
            &sketch.body(3, pair, &[]),
        ));
    }
    let later = sketch.pick(&[ZERO, IMMEDIATE]);
    let mut script = sketch.script(Vec::new(), given, &[NOW, NOW, TICK, THEN, later]);
    if sketch.level != Level::Easy {
        let pause = sketch.pick(&["await null;", "await Promise.resolve();", "await sleep(%);"]);
        sketch.insert_inside(&mut script, pause.to_owned());
    }
    script
}
