//! Functions that call each other, and code that keeps timers waiting.

use crate::engine::generator::{
    composer::{Composer, Difficulty},
    snippets::{Call, SYNC, TIMEOUT, ZERO_TIMEOUT, block, busy_wait, calling, printing},
};

const CALLS: &[Call] = &[SYNC, SYNC, ZERO_TIMEOUT, TIMEOUT];

pub fn calls(composer: &mut Composer) -> Vec<String> {
    if composer.aims_at("timers-interrupt") || composer.rng.bool() {
        blocking(composer)
    } else {
        nested(composer)
    }
}

/// A statement that calls `run`, now or later.
fn start(composer: &mut Composer) -> String {
    composer
        .pick(&["run();", "run();", "setTimeout(run, 0);"])
        .to_owned()
}

fn function(
    composer: &mut Composer,
    name: &str,
    prints: usize,
    required: Option<String>,
) -> String {
    let body = composer.body(prints, Vec::from_iter(required), CALLS);
    format!("function {name}() {}", block(&body))
}

fn nested(composer: &mut Composer) -> Vec<String> {
    let functions = if composer.difficulty == Difficulty::Easy {
        vec![function(composer, "run", 2, None)]
    } else {
        let prints = if composer.difficulty == Difficulty::Hard {
            3
        } else {
            2
        };
        vec![
            function(composer, "step", 2, None),
            function(composer, "run", prints, Some("step();".to_owned())),
        ]
    };
    let required = vec![
        start(composer),
        printing(SYNC),
        printing(composer.pick(&[ZERO_TIMEOUT, TIMEOUT])),
    ];
    composer.top_level(functions, required, CALLS)
}

/// A busy-wait that keeps a due timer waiting.
fn blocking(composer: &mut Composer) -> Vec<String> {
    let timer = printing(composer.pick(&[ZERO_TIMEOUT, "setTimeout(() => $, 100);", TIMEOUT]));
    let overdue = [timer, busy_wait(200), printing(SYNC)].join("\n");
    if composer.difficulty == Difficulty::Hard {
        // One callback holds up another.
        let blocker = calling(ZERO_TIMEOUT, &composer.body(3, vec![overdue], &[]));
        let required = vec![
            blocker,
            composer.callback(&[ZERO_TIMEOUT, TIMEOUT], 2, CALLS),
            printing(SYNC),
        ];
        return composer.top_level(Vec::new(), required, CALLS);
    }
    let prints = if composer.difficulty == Difficulty::Easy {
        2
    } else {
        3
    };
    let run = function(composer, "run", prints, None);
    let required = vec![start(composer), overdue];
    composer.top_level(vec![run], required, CALLS)
}
