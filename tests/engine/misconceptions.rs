//! Each misconception is recognised from the answer that it leads to, and from no other.

use loopquiz::{course::topics, engine::teaching::MISCONCEPTIONS, i18n::Locale};

use crate::{answer, diagnose, program};

/// For each misconception: its id, a program, the answer that it leads to, and a wrong answer that has
/// nothing to do with it.
const EXAMPLES: [(&str, &str, &str, &str); 17] = [
    (
        "timers-interrupt",
        "log('a'); setTimeout(log, 100, 't'); spin(300); log('b')",
        "a t b",
        "t a b",
    ),
    (
        "timers-beat-immediates",
        "setTimeout(() => { log('a'); setImmediate(log, 'i'); setTimeout(log, 0, 't'); log('b') })",
        "a b t i",
        "a i b t",
    ),
    (
        "zero-timeout-at-once",
        "log('a'); setTimeout(log, 0, 't'); log('b')",
        "a t b",
        "b a t",
    ),
    (
        "nested-immediate-same-phase",
        "setImmediate(() => { setTimeout(log, 0, 't'); setImmediate(log, 'n'); spin(5) }); setImmediate(log, 'i')",
        "i n t",
        "t i n",
    ),
    (
        "immediate-at-once",
        "log('a'); setImmediate(log, 'i'); log('b')",
        "a i b",
        "i a b",
    ),
    (
        "immediates-beat-timers",
        "setTimeout(log, 0, 't'); setImmediate(log, 'i'); spin(5); log('a')",
        "a i t",
        "t a i",
    ),
    (
        "io-at-once",
        "log('a'); require('fs').readFile(__filename, () => log('r')); log('b')",
        "a r b",
        "r a b",
    ),
    (
        "promises-beat-ticks",
        "process.nextTick(log, 'n'); Promise.resolve('p').then(log); log('a')",
        "a p n",
        "n a p",
    ),
    (
        "ticks-always-first",
        "(async () => { await 0; queueMicrotask(() => log('m')); process.nextTick(log, 'n'); log('a') })()",
        "a n m",
        "m a n",
    ),
    (
        "microtasks-between-phases",
        "setImmediate(() => { log('a'); queueMicrotask(() => log('m')) }); setImmediate(log, 'b'); log('s')",
        "s a b m",
        "s m a b",
    ),
    (
        "tick-at-once",
        "log('a'); process.nextTick(log, 'n'); log('b')",
        "a n b",
        "n a b",
    ),
    (
        "promises-at-once",
        "(async () => { log('a'); await 0; log('b') })(); log('c')",
        "a b c",
        "c a b",
    ),
    (
        "executor-later",
        "new Promise((ok) => ok(log('e'))).then(() => log('p')); log('a')",
        "a e p",
        "e p a",
    ),
    (
        "delays-ignored",
        "setTimeout(log, 200, 'a'); setTimeout(log, 100, 'b'); log('s')",
        "s a b",
        "b s a",
    ),
    (
        "written-order",
        "setTimeout(log, 50, 't'); process.nextTick(log, 'n'); log('a')",
        "t n a",
        "a t n",
    ),
    (
        "ticks-are-microtasks",
        "queueMicrotask(() => log('a')); process.nextTick(log, 'n'); queueMicrotask(() => log('b')); log('s')",
        "s a n b",
        "s b n a",
    ),
    (
        "one-queue",
        "setTimeout(log, 0, 't'); Promise.resolve('p').then(log); log('s')",
        "s t p",
        "p s t",
    ),
];

fn blamed(source: &str, wrong: &str) -> Vec<String> {
    diagnose(&program(source), &answer(wrong)).misconceptions
}

#[test]
fn each_is_recognised_refuted_and_linked() {
    assert_eq!(
        EXAMPLES.map(|example| example.0),
        MISCONCEPTIONS
            .each_ref()
            .map(|misconception| misconception.id)
    );
    for (id, source, expected, _) in EXAMPLES {
        assert_eq!(
            blamed(source, expected).first().map(String::as_str),
            Some(id)
        );
        assert!(topics::section_for(id).is_some(), "{id}");
        for locale in [Locale::En, Locale::Ru, Locale::Uk] {
            let (_, truth) = locale.misconception(id);
            assert!(!truth.to_string().starts_with("misconception-"));
        }
    }
}

#[test]
fn none_is_blamed_for_an_unrelated_mistake() {
    for (id, source, _, unrelated) in EXAMPLES {
        assert!(!blamed(source, unrelated).contains(&id.to_owned()), "{id}");
    }
}

#[test]
fn none_is_claimed_if_it_explains_only_part_of_the_answer() {
    let source = "setTimeout(log, 0, 't'); log('a'); log('b')";
    assert_eq!(blamed(source, "t a b"), ["zero-timeout-at-once"]);
    assert_eq!(blamed(source, "t b a"), [""; 0]);
}

#[test]
fn none_is_claimed_if_it_only_allows_the_mistake() {
    let pair = "require('fs').readFile(__filename, () => { setTimeout(log, 0, 't'); setImmediate(log, 'i') })";
    assert_eq!(
        blamed(pair, "t i"),
        ["timers-beat-immediates", "zero-timeout-at-once"]
    );
    assert_eq!(
        blamed("clearTimeout(setTimeout(log, 0, 'a')); log('b')", "b a"),
        [""; 0]
    );
}
