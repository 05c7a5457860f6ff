//! Timers, poll and check: which follows which, and where they race.

use crate::engine::generator::{
    composer::{Composer, Difficulty},
    snippets::{
        Call, IMMEDIATE, MICROTASK, READ, STAT, SYNC, THEN, TICK, TIMEOUT, ZERO_TIMEOUT, busy_wait,
        calling, printing,
    },
};

/// Calls that all run before the loop starts, so they race with nothing.
const BEFORE_THE_LOOP: &[Call] = &[SYNC, SYNC, TICK, THEN, MICROTASK];
const SLOW_HASH: Call = "slowHash(() => $);";

pub fn phase_order(composer: &mut Composer) -> Vec<String> {
    if composer.aims_at("immediates-beat-timers") || composer.rng.u8(..4) == 0 {
        return overdue_timer(composer);
    }
    let mut required = Vec::new();
    if composer.difficulty == Difficulty::Hard {
        required.push(composer.callback(&[IMMEDIATE, ZERO_TIMEOUT], 2, &[TICK, THEN, IMMEDIATE]));
    }
    required.push(printing(IMMEDIATE));
    let body = composer.body(
        composer.difficulty.choose([3, 4, 6]),
        required,
        &[ZERO_TIMEOUT, TICK, THEN],
    );
    let outer = composer.pick(&[READ, TIMEOUT]);
    let around = if outer == READ {
        BEFORE_THE_LOOP
    } else {
        &[SYNC, IMMEDIATE, IMMEDIATE, TICK, TIMEOUT]
    };
    composer.top_level(Vec::new(), vec![calling(outer, &body)], around)
}

/// A timer and an immediate, with a busy-wait that makes the timer due when the loop starts.
fn overdue_timer(composer: &mut Composer) -> Vec<String> {
    let (outer, rival) = composer.pick(&[(ZERO_TIMEOUT, IMMEDIATE), (IMMEDIATE, ZERO_TIMEOUT)]);
    let required = vec![
        composer.sized_callback(&[outer], &[TICK, THEN, IMMEDIATE]),
        printing(rival),
    ];
    let mut statements = composer.top_level(Vec::new(), required, &[SYNC, TICK, THEN, IMMEDIATE]);
    composer.insert_after(&mut statements, "setTimeout", busy_wait(10));
    statements
}

pub fn timeout_and_immediate(composer: &mut Composer) -> Vec<String> {
    let is_aimed = composer.aims_at("nested-immediate-same-phase");
    let mut pair = [ZERO_TIMEOUT, IMMEDIATE];
    composer.rng.shuffle(&mut pair);
    let [first_call, second_call] = pair;
    if !is_aimed && composer.rng.u8(..4) == 0 {
        let required = vec![
            printing(first_call),
            composer.sized_callback(&[second_call], &[TICK, THEN, ZERO_TIMEOUT, IMMEDIATE]),
        ];
        return composer.top_level(Vec::new(), required, BEFORE_THE_LOOP);
    }

    let outer = if is_aimed {
        IMMEDIATE
    } else {
        composer.pick(&[IMMEDIATE, TIMEOUT, READ])
    };
    let second = if composer.difficulty == Difficulty::Hard {
        composer.callback(&[second_call], 2, &[TICK, THEN, ZERO_TIMEOUT, IMMEDIATE])
    } else {
        printing(second_call)
    };
    let mut body = composer.body(
        composer.difficulty.choose([3, 4, 5]),
        vec![printing(first_call), second],
        &[TICK, THEN, IMMEDIATE],
    );
    if is_aimed || composer.rng.u8(..5) == 0 {
        composer.insert_after(&mut body, "setTimeout", busy_wait(10));
    }
    let around = if outer == TIMEOUT {
        &[SYNC, SYNC, ZERO_TIMEOUT, IMMEDIATE]
    } else {
        BEFORE_THE_LOOP
    };
    composer.top_level(Vec::new(), vec![calling(outer, &body)], around)
}

pub fn pool_jobs(composer: &mut Composer) -> Vec<String> {
    let job = composer.pick(&[READ, STAT]);
    let mut required =
        vec![composer.sized_callback(&[READ, STAT], &[job, job, IMMEDIATE, TICK, THEN])];
    // A rival makes a race, unless it is far slower.
    let rivals = [
        None,
        None,
        Some(SLOW_HASH),
        Some(READ),
        Some(STAT),
        Some(ZERO_TIMEOUT),
    ];
    if let Some(rival) = composer.pick(&rivals) {
        required.push(printing(rival));
    }
    composer.top_level(Vec::new(), required, BEFORE_THE_LOOP)
}
