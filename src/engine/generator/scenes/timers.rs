//! Timeouts, intervals and cancelling them.

use crate::engine::generator::{
    code::{Call, NOW, THEN, TICK, TIMER, ZERO, calling, labels, printing},
    sketch::{Level, Sketch},
};

pub fn timeouts(sketch: &mut Sketch) -> Vec<String> {
    let mut given = vec![printing(NOW), printing(TIMER)];
    if sketch.level != Level::Easy {
        given.extend(sketch.trees(&[TIMER, TIMER, ZERO], &[TIMER, TIMER, ZERO]));
    }
    sketch.script(Vec::new(), given, &[NOW, ZERO, ZERO, TIMER, TIMER])
}

// An interval drifts, so other timers keep half a period away from its ticks.
const INTERVAL: Call = "const id = setInterval(() => $, 400);";
const BETWEEN_TICKS: [Call; 3] = [
    "setTimeout(() => $, 200);",
    "setTimeout(() => $, 600);",
    "setTimeout(() => $, 1000);",
];

pub fn interval(sketch: &mut Sketch) -> Vec<String> {
    let ticks = sketch.level.choose([2, sketch.rng.usize(2..=3), 3]);
    let (list, interval) = if sketch.rng.bool() {
        self_clearing(ticks)
    } else {
        cleared_from_outside(ticks)
    };
    let mut given = vec![format!("const items = {list};\n{interval}")];
    if sketch.level != Level::Easy {
        given.push(cancellation(sketch));
    }
    if sketch.level == Level::Hard {
        given.push(sketch.nest(
            &BETWEEN_TICKS,
            2,
            &[ZERO, TICK, THEN, "setTimeout(() => $, 400);"],
        ));
    }
    let [first, second, third] = BETWEEN_TICKS;
    sketch.script(Vec::new(), given, &[NOW, ZERO, first, second, third])
}

/// The items and the interval that prints them.
fn self_clearing(ticks: usize) -> (String, String) {
    let body = [
        "log(items.shift());",
        "if (!items.length) clearInterval(id);",
    ]
    .map(str::to_owned);
    (labels(ticks), calling(INTERVAL, &body))
}

fn cleared_from_outside(ticks: usize) -> (String, String) {
    let interval = calling(INTERVAL, &["log(items.shift());".to_owned()]);
    let stop = format!(
        "setTimeout(() => clearInterval(id), {});",
        ticks * 400 + 200
    );
    (
        labels(ticks).replace(']', ", '#']"),
        format!("{interval}\n{stop}"),
    )
}

/// A timeout that is cleared either in time or too late.
fn cancellation(sketch: &mut Sketch) -> String {
    let (due, cleared) = sketch.pick(&[(200, 0), (600, 200), (200, 600), (600, 1000)]);
    let label = if cleared < due { '#' } else { '@' };
    format!(
        "const t = setTimeout(() => log('{label}'), {due});\nsetTimeout(() => clearTimeout(t), {cleared});"
    )
}
