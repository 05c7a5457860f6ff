//! Timers, poll and check: which follows which, and where they race.

use crate::engine::generator::{
    code::{
        Call, IMMEDIATE, MICROTASK, NOW, READ, STAT, THEN, TICK, TIMER, ZERO, busy_wait, calling,
        printing,
    },
    sketch::{Level, Sketch},
};

/// These all run before the loop starts, so they race with nothing.
const BEFORE_THE_LOOP: &[Call] = &[NOW, NOW, TICK, THEN, MICROTASK];
const SLOW_HASH: Call = "slowHash(() => $);";

pub fn round(sketch: &mut Sketch) -> Vec<String> {
    if sketch.aims_at("immediates-beat-timers") || sketch.rng.u8(..4) == 0 {
        return overdue_timer(sketch);
    }
    let inner = (sketch.level == Level::Hard)
        .then(|| sketch.nest(&[IMMEDIATE, ZERO], 2, &[TICK, THEN, IMMEDIATE]));
    let given = inner.into_iter().chain([printing(IMMEDIATE)]).collect();
    let body = sketch.body(sketch.level.choose([3, 4, 6]), given, &[ZERO, TICK, THEN]);
    let host = sketch.pick(&[READ, TIMER]);
    let around = if host == READ {
        BEFORE_THE_LOOP
    } else {
        &[NOW, IMMEDIATE, IMMEDIATE, TICK, TIMER]
    };
    sketch.script(Vec::new(), vec![calling(host, &body)], around)
}

/// The wait makes sure that the timer is due when the loop starts.
fn overdue_timer(sketch: &mut Sketch) -> Vec<String> {
    let (host, rival) = sketch.pick(&[(ZERO, IMMEDIATE), (IMMEDIATE, ZERO)]);
    let given = vec![
        sketch.tree(&[host], &[TICK, THEN, IMMEDIATE]),
        printing(rival),
    ];
    let mut script = sketch.script(Vec::new(), given, &[NOW, TICK, THEN, IMMEDIATE]);
    sketch.insert_after(&mut script, "setTimeout", busy_wait(10));
    script
}

pub fn timeout_and_immediate(sketch: &mut Sketch) -> Vec<String> {
    let is_aimed = sketch.aims_at("nested-immediate-same-phase");
    let mut pair = [ZERO, IMMEDIATE];
    sketch.rng.shuffle(&mut pair);
    if !is_aimed && sketch.rng.u8(..4) == 0 {
        let given = vec![
            printing(pair[0]),
            sketch.tree(&pair[1..], &[TICK, THEN, ZERO, IMMEDIATE]),
        ];
        return sketch.script(Vec::new(), given, BEFORE_THE_LOOP);
    }

    let host = if is_aimed {
        IMMEDIATE
    } else {
        sketch.pick(&[IMMEDIATE, TIMER, READ])
    };
    let second = if sketch.level == Level::Hard {
        sketch.nest(&pair[1..], 2, &[TICK, THEN, ZERO, IMMEDIATE])
    } else {
        printing(pair[1])
    };
    let mut body = sketch.body(
        sketch.level.choose([3, 4, 5]),
        vec![printing(pair[0]), second],
        &[TICK, THEN, IMMEDIATE],
    );
    if is_aimed || sketch.rng.u8(..5) == 0 {
        sketch.insert_after(&mut body, "setTimeout", busy_wait(10));
    }
    let around = if host == TIMER {
        &[NOW, NOW, ZERO, IMMEDIATE]
    } else {
        BEFORE_THE_LOOP
    };
    sketch.script(Vec::new(), vec![calling(host, &body)], around)
}

pub fn pool_jobs(sketch: &mut Sketch) -> Vec<String> {
    let job = sketch.pick(&[READ, STAT]);
    let mut given = vec![sketch.tree(&[READ, STAT], &[job, job, IMMEDIATE, TICK, THEN])];
    // A rival makes a race, unless it is far slower.
    given.extend(
        sketch
            .pick(&[
                None,
                None,
                Some(SLOW_HASH),
                Some(READ),
                Some(STAT),
                Some(ZERO),
            ])
            .map(printing),
    );
    sketch.script(Vec::new(), given, BEFORE_THE_LOOP)
}
