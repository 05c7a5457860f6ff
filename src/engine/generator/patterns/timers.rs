//! Timeouts, intervals and cancelling them.

use crate::engine::generator::{
    composer::{Composer, Difficulty},
    snippets::{Call, SYNC, THEN, TICK, TIMEOUT, ZERO_TIMEOUT, calling, labels, printing},
};

pub fn timeouts(composer: &mut Composer) -> Vec<String> {
    let mut required = vec![printing(SYNC), printing(TIMEOUT)];
    if composer.difficulty != Difficulty::Easy {
        required.extend(composer.sized_callbacks(
            &[TIMEOUT, TIMEOUT, ZERO_TIMEOUT],
            &[TIMEOUT, TIMEOUT, ZERO_TIMEOUT],
        ));
    }
    composer.top_level(
        Vec::new(),
        required,
        &[SYNC, ZERO_TIMEOUT, ZERO_TIMEOUT, TIMEOUT, TIMEOUT],
    )
}

// An interval drifts, so other timers keep half a period away from its rounds.
const INTERVAL: Call = "const id = setInterval(() => $, 400);";
const BETWEEN_ROUNDS: [Call; 3] = [
    "setTimeout(() => $, 200);",
    "setTimeout(() => $, 600);",
    "setTimeout(() => $, 1000);",
];

pub fn interval(composer: &mut Composer) -> Vec<String> {
    // Drawn at every difficulty, though only one uses it.
    let medium_rounds = composer.rng.usize(2..=3);
    let rounds = composer.difficulty.choose([2, medium_rounds, 3]);
    let interval = if composer.rng.bool() {
        self_clearing(rounds)
    } else {
        cleared_from_outside(rounds)
    };
    let mut required = vec![interval];
    if composer.difficulty != Difficulty::Easy {
        required.push(cancellation(composer));
    }
    if composer.difficulty == Difficulty::Hard {
        required.push(composer.callback(
            &BETWEEN_ROUNDS,
            2,
            &[ZERO_TIMEOUT, TICK, THEN, "setTimeout(() => $, 400);"],
        ));
    }
    let [first, second, third] = BETWEEN_ROUNDS;
    composer.top_level(
        Vec::new(),
        required,
        &[SYNC, ZERO_TIMEOUT, first, second, third],
    )
}

/// An interval that prints its items and then clears itself.
fn self_clearing(rounds: usize) -> String {
    let body = [
        "log(items.shift());",
        "if (!items.length) clearInterval(id);",
    ]
    .map(str::to_owned);
    let items = labels(rounds);
    let interval = calling(INTERVAL, &body);
    format!("const items = {items};\n{interval}")
}

/// An interval that a timeout clears before its last item.
fn cleared_from_outside(rounds: usize) -> String {
    let interval = calling(INTERVAL, &["log(items.shift());".to_owned()]);
    let stop_at = rounds * 400 + 200;
    let stop = format!("setTimeout(() => clearInterval(id), {stop_at});");
    let items = labels(rounds).replace(']', ", '#']");
    format!("const items = {items};\n{interval}\n{stop}")
}

/// A timeout that is cleared either in time or too late.
fn cancellation(composer: &mut Composer) -> String {
    let (due, cleared) = composer.pick(&[(200, 0), (600, 200), (200, 600), (600, 1000)]);
    let label = if cleared < due { '#' } else { '@' };
    let set = format!("const t = setTimeout(() => log('{label}'), {due});");
    let clear = format!("setTimeout(() => clearTimeout(t), {cleared});");
    format!("{set}\n{clear}")
}
