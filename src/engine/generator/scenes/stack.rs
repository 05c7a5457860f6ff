//! Functions that call each other, and code that keeps timers waiting.

use crate::engine::generator::{
    code::{Call, NOW, TIMER, ZERO, block, busy_wait, calling, printing},
    sketch::{Level, Sketch},
};

const CALLS: &[Call] = &[NOW, NOW, ZERO, TIMER];

pub fn calls(sketch: &mut Sketch) -> Vec<String> {
    if sketch.aims_at("timers-interrupt") || sketch.rng.bool() {
        blocking(sketch)
    } else {
        nested(sketch)
    }
}

fn start(sketch: &mut Sketch) -> String {
    sketch
        .pick(&["run();", "run();", "setTimeout(run, 0);"])
        .to_owned()
}

fn function(sketch: &mut Sketch, name: &str, prints: usize, given: Option<String>) -> String {
    format!(
        "function {name}() {}",
        block(&sketch.body(prints, Vec::from_iter(given), CALLS))
    )
}

fn nested(sketch: &mut Sketch) -> Vec<String> {
    let functions = if sketch.level == Level::Easy {
        vec![function(sketch, "run", 2, None)]
    } else {
        let prints = if sketch.level == Level::Hard { 3 } else { 2 };
        vec![
            function(sketch, "step", 2, None),
            function(sketch, "run", prints, Some("step();".to_owned())),
        ]
    };
    let given = vec![
        start(sketch),
        printing(NOW),
        printing(sketch.pick(&[ZERO, TIMER])),
    ];
    sketch.script(functions, given, CALLS)
}

fn blocking(sketch: &mut Sketch) -> Vec<String> {
    let timer = printing(sketch.pick(&[ZERO, "setTimeout(() => $, 100);", TIMER]));
    let overdue = [timer, busy_wait(200), printing(NOW)].join("\n");
    if sketch.level == Level::Hard {
        // One callback holds up another.
        let blocker = calling(ZERO, &sketch.body(3, vec![overdue], &[]));
        let given = vec![
            blocker,
            sketch.nest(&[ZERO, TIMER], 2, CALLS),
            printing(NOW),
        ];
        return sketch.script(Vec::new(), given, CALLS);
    }
    let run = function(
        sketch,
        "run",
        if sketch.level == Level::Easy { 2 } else { 3 },
        None,
    );
    let given = vec![start(sketch), overdue];
    sketch.script(vec![run], given, CALLS)
}
