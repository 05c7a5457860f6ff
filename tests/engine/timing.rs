//! The rule of `docs/engine.md`, clocks, heavy work and the pool.

use loopquiz::engine::{
    Checker, Rule,
    teaching::{Extras, analyze},
};

use crate::{assert_orders, list, program};

#[test]
fn a_stall_is_bounded() {
    assert_orders(
        "setTimeout(log, 2, 'a'); setTimeout(log, 1, 'b')",
        &["a b", "b a"],
    );
    assert_orders(
        "setTimeout(log, 9, 'a'); setTimeout(log, 0, 'b')",
        &["a b", "b a"],
    );
    assert_orders(
        "setTimeout(log, 10, 'a'); setTimeout(log, 0, 'b')",
        &["b a"],
    );
}

#[test]
fn the_first_print_is_slow_only_where_it_stands() {
    assert_orders(
        "setTimeout(log, 10, 'a'); log('x'); setTimeout(log, 0, 'b')",
        &["x a b", "x b a"],
    );
    assert_orders(
        "log('x'); setTimeout(log, 10, 'a'); log('y'); setTimeout(log, 0, 'b')",
        &["x y b a"],
    );
    assert_orders(
        "setTimeout(log, 20, 'a'); require('crypto'); setTimeout(log, 0, 'b')",
        &["a b", "b a"],
    );
}

#[test]
fn a_short_timer_can_beat_a_read_and_a_long_one_cannot() {
    let race = |ms| {
        format!(
            "require('fs').readFile(__filename, () => log('read')); setTimeout(log, {ms}, 'timer')"
        )
    };
    assert_orders(&race(38), &["read timer", "timer read"]);
    assert_orders(&race(40), &["read timer"]);
}

#[test]
fn a_busy_wait_ends_at_its_deadline_wherever_that_was_counted_from() {
    assert_orders(
        "setTimeout(log, 0, 't'); setImmediate(log, 'i'); spin(2000)",
        &["t i"],
    );
    assert_orders(
        "setTimeout(log, 50, 't'); setImmediate(log, 'i'); const s = performance.now(); while (performance.now() - s < 60);",
        &["t i"],
    );
    // The wait ends at 300 ms from the start, not 300 ms after the timer, so `soon` is due at 400.
    let wait = "const s = Date.now(); setTimeout(log, 500, 'late'); \
                setTimeout(() => { while (Date.now() - s < 300); setTimeout(log, 100, 'soon') }, 200)";
    assert_orders(wait, &["soon late"]);
}

#[test]
fn a_printed_time_becomes_a_placeholder() {
    assert_orders(
        "const s = Date.now(); setTimeout(() => log(`2 took ${Date.now() - s - 100}ms`), 100)",
        &["2 took ‹…›ms"],
    );
    assert_orders(
        "log(new Date().toISOString(), 'a', new Date().toTimeString().slice(0, 8))",
        &["‹…›Z a ‹…›"],
    );
    assert_orders(
        "console.time('job'); log(process.hrtime.bigint()); console.timeEnd('job')",
        &["‹…›n job: ‹…›"],
    );
    assert_orders(
        "const s = Date.now(); setTimeout(() => log(Math.round((Date.now() - s) / 1000)), 2000)",
        &["2"],
    );
}

#[test]
fn a_counting_loop_is_skipped_and_takes_time() {
    for heavy in [
        "for (let i = 0; i < 1e11; i++);",
        "let n = 0; while (n < 5e9) n += 1;",
        "let k = 0; do { k = k + 1 } while (k !== 1e10);",
        "for (var a = 0; a < 1e5; a++) for (var b = 1e5; b > 0; b--) Math.sqrt(a * b);",
        "function sum(n) { let s = 0; for (let i = 0; i < n; i++) s += i; return s } sum(1e10);",
    ] {
        assert_orders(
            &format!("setTimeout(log, 100, 't'); setImmediate(log, 'i'); {heavy}"),
            &["t i"],
        );
    }
    assert_orders(
        "let s = 0; for (let i = 0; i < 1e10; i++) s += i; console.log('sum', s)",
        &["sum ‹…›"],
    );
    assert_orders(
        "let s = 0; for (let i = 0; i < 2e5; i++) s += 2; log(s === 4e5)",
        &["true"],
    );
}

#[test]
fn recursion_between_two_timers_is_not_free() {
    let fib = "const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2));";
    assert_orders(
        &format!("{fib} setTimeout(log, 12, 'a'); fib(28); setTimeout(log, 0, 'b')"),
        &["a b", "b a"],
    );
    assert_orders(
        &format!("{fib} setTimeout(log, 12, 'a'); fib(10); setTimeout(log, 0, 'b')"),
        &["b a"],
    );
}

#[test]
fn hashes_take_time_and_threads() {
    let hash = "const hash = (name, rounds) => require('crypto').pbkdf2('a', 'b', rounds, 32, 'sha256', () => log(name));";
    assert_orders(
        &format!("{hash} hash('hash', 1e6); require('fs').stat('.', () => log('stat'))"),
        &["stat hash"],
    );
    assert_orders(
        &format!(
            "process.env.UV_THREADPOOL_SIZE = 1; {hash} hash('hash', 1e6); require('fs').stat('.', () => log('stat'))"
        ),
        &["hash stat"],
    );
    // Before Node 26.8 a read's second trip queues behind the hashes.
    let crowded = program(&format!(
        "{hash} require('fs').readFile(__filename, () => log('read')); for (const n of 'hhhh') hash(n, 1e6)"
    ));
    let first_lines = |node| {
        let rule = Rule {
            node: Some(node),
            ..Rule::default()
        };
        let listed = Checker::new(&crowded).unwrap().orders(rule).unwrap();
        listed
            .orders
            .into_iter()
            .map(|order| order.output[0].clone())
            .collect::<Vec<_>>()
    };
    assert!(first_lines(24).iter().all(|line| line == "h"));
    assert!(first_lines(26).contains(&"read".to_owned()));
}

#[test]
fn silent_jobs_and_spins_have_one_order() {
    assert_orders(
        "Promise.all([1, 2, 3, 4, 5, 6].map(() => require('fs').promises.stat('.'))).then(() => log('all'))",
        &["all"],
    );
    for start in [
        "setTimeout(stop, 50)",
        "require('fs').readFile(__filename, stop)",
    ] {
        assert_orders(
            &format!(
                "let done; const stop = () => (done = true); {start}; \
                (function turn() {{ done ? log('end') : setImmediate(turn) }})()"
            ),
            &["end"],
        );
    }
}

#[test]
fn an_unreferenced_immediate_can_run_before_any_wait() {
    assert_orders(
        "setTimeout(log, 100, 'far'); setImmediate(() => setTimeout(log, 0, 'near')).unref()",
        &["far near", "near far"],
    );
}

#[test]
fn a_list_that_is_too_long_says_so() {
    let listed = Checker::new(&program(
        "for (let i = 0; i < 9; i++) require('fs').stat('.', () => log(i))",
    ))
    .unwrap()
    .first_orders(Rule::default())
    .unwrap();
    assert!(listed.cut_short.is_some() && !listed.orders.is_empty());
}

#[test]
fn both_streams_are_graded_and_only_one_is_stdout() {
    let orders = list(&program(
        "process.stdout.write('a'); console.error('b'); log('c\\nd'); throw new Error('e')",
    ))
    .unwrap()
    .orders;
    let order = &orders[0];
    assert_eq!(order.output.join("|"), "ab|c|d");
    assert_eq!(order.lines.join("|"), "ac|d");
    assert_eq!(order.exit_code, 1);
    let crash = order.crash.as_ref().unwrap();
    assert_eq!(crash.error, "Error: e");
    assert_eq!(crash.line, 1);
}

#[test]
fn stability_rarity_and_the_earliest_time_are_derived() {
    let analysis = |source, line: &str| {
        let extras = Extras {
            stability: true,
            earliest: Some(line.into()),
            ..Extras::default()
        };
        analyze(&program(source), &extras).unwrap()
    };
    let unstable = analysis("setTimeout(log, 6, 'a'); setTimeout(log, 0, 'b')", "a");
    assert_eq!(unstable.stable, Some(false));
    assert_eq!(
        unstable
            .outcomes
            .iter()
            .map(|outcome| outcome.rare_stall)
            .collect::<Vec<_>>(),
        [None, Some(5)]
    );
    let blocked = analysis("setTimeout(log, 100, 'a'); spin(500)", "a");
    assert_eq!(blocked.stable, Some(true));
    let earliest = blocked.earliest.unwrap();
    assert_eq!(earliest.ms, 499);
    assert_eq!(earliest.reason.rule, "soonest-blocked");
}

/// Four statements that set timers, each no shorter than the one before. Some callbacks change
/// another timer or schedule more.
fn rising_timers(random: &mut fastrand::Rng) -> Vec<String> {
    let mut timers = Vec::new();
    let mut delay = 0;
    for name in 0..4 {
        delay += random.choice([0, 0, 1, 2, 20]).unwrap();
        let other = random.usize(..4);
        let short = random.choice([0, 2, 3, 21]).unwrap();
        let extra = match random.usize(..10) {
            0 => format!("clearTimeout(t[{other}])"),
            1 => format!("t[{other}].unref()"),
            2 => format!("n++ || t[{other}].refresh()"),
            3 => format!("setTimeout(log, {short}, 'x')"),
            4 => "setImmediate(log, 'i')".to_owned(),
            _ => String::new(),
        };
        let callback = format!("() => {{ log({name}); {extra} }}");
        timers.push(format!("t[{name}] = setTimeout({callback}, {delay});"));
    }
    timers
}

#[test]
fn timers_set_back_to_back_behave_as_if_set_one_by_one() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut races = 0;
    for _ in 0..150 {
        let timers = rising_timers(&mut random);
        // A call of `ref` changes nothing, but ends the run of timers that the engine takes together.
        let orders_with = |between| {
            let source = format!("let t = [], n = 0; {}", timers.join(between));
            list(&program(&source)).unwrap()
        };
        let together = orders_with("");
        let apart = orders_with("t[0].ref();");
        assert_eq!(together, apart, "{timers:?}");
        races += usize::from(together.orders.len() > 1);
    }
    assert!(races > 30);
    let thousand = program("for (let n = 0; n < 1000; n++) setTimeout(log, n * 50, n)");
    assert_eq!(list(&thousand).unwrap().cut_short, None);
}

#[test]
fn work_counts_wherever_it_stands() {
    let between_timers =
        |work| format!("log('x'); setTimeout(log, 20, 'a'); {work}; setTimeout(log, 0, 'b')");
    assert_orders(
        &between_timers(
            "spin(2); const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2)); fib(28)",
        ),
        &["x a b", "x b a"],
    );
    assert_orders(
        &between_timers("for (let i = 0; i < 300; i++) require('fs').writeFileSync('a', 'b')"),
        &["x a b", "x b a"],
    );
    assert_orders(
        &between_timers(
            "for (let i = 0; i < 2000; i++) if (i === 0) for (let j = 0; j < 1e5; j++);",
        ),
        &["x b a"],
    );
    assert_orders(
        "const a = Date.now(), b = Date.now(), c = Date.now(); log(Date.now() - c)",
        &["‹…›"],
    );
}

#[test]
fn a_queued_hash_starts_no_earlier_than_it_was_submitted() {
    let crowded = "const hash = (rounds, done) => require('crypto').pbkdf2('a', 'b', rounds, 8, 'sha1', done);
                   for (const _ of '1234') hash(1000, () => {}); spin(500);";
    assert_orders(
        &format!("{crowded} hash(2000, () => log('hash')); setImmediate(log, 'i')"),
        &["hash i", "i hash"],
    );
    assert_orders(
        &format!("{crowded} hash(1e6, () => log('hash')); setTimeout(log, 1, 't')"),
        &["t hash"],
    );
}

#[test]
fn a_loop_is_not_skipped_if_the_program_could_tell() {
    assert_orders(
        "for (var i = 0; i < 2; i++) setTimeout(() => log(i + 0)); for (var i = 0; i < 2e5; i++);",
        &["200000 200000"],
    );
    assert_orders(
        "function busy() { for (i = 0; i < 2e5; i++); } for (i = 0; i < 3; i++) { log('turn'); busy() }",
        &["turn"],
    );
    assert_orders(
        "let n = 0; for (let i = 0; i < 2e5; i++) { { let n = 1 } n++ } log(n + 0)",
        &["200000"],
    );
    assert_orders(
        "let n = 0n; try { for (let i = 0; i < 1e9; i++) n += i } catch (error) { log(error.name) }",
        &["TypeError"],
    );
}
