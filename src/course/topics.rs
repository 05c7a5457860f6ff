//! Where the bundled course teaches each rule and refutes each misconception.

/// A lesson, its section, and the rules and misconceptions that link there.
pub const TOPICS: &[(&str, &str, &[&str])] = &[
    (
        "call-stack",
        "sync-first",
        &[
            "sync-first",
            "written-order",
            "missing-lines",
            "never-reached",
            "never-printed",
        ],
    ),
    (
        "call-stack",
        "run-to-completion",
        &[
            "run-to-completion",
            "same-callback",
            "not-scheduled",
            "extra-line",
        ],
    ),
    (
        "call-stack",
        "blocking",
        &["timers-interrupt", "soonest-blocked", "soonest-behind"],
    ),
    (
        "timers",
        "delay-is-minimum",
        &[
            "timer-not-due",
            "zero-timeout-at-once",
            "soonest-delay",
            "soonest-set-later",
        ],
    ),
    (
        "timers",
        "timer-order",
        &[
            "timer-order",
            "timer-deadline",
            "timer-set-earlier",
            "timer-list",
            "delays-ignored",
            "race-timers",
        ],
    ),
    ("promises", "executor", &["executor-later"]),
    (
        "promises",
        "microtasks",
        &[
            "microtask-order",
            "microtasks-before-loop",
            "promises-at-once",
            "one-queue",
        ],
    ),
    (
        "promises",
        "chains",
        &["chain-steps", "promise-pending", "never-called"],
    ),
    ("async-await", "await", &["after-await"]),
    (
        "next-tick",
        "tick-queue",
        &[
            "ticks-first",
            "tick-order",
            "ticks-before-loop",
            "promises-beat-ticks",
            "tick-at-once",
            "ticks-are-microtasks",
        ],
    ),
    (
        "next-tick",
        "inside-microtask",
        &["microtasks-finish-first", "ticks-always-first"],
    ),
    (
        "next-tick",
        "between-callbacks",
        &["microtasks-between-phases"],
    ),
    (
        "phases",
        "phase-order",
        &[
            "phase-order",
            "immediate-order",
            "check-finishes",
            "timer-already-due",
            "immediate-at-once",
            "immediates-beat-timers",
            "wrong-queue",
        ],
    ),
    ("phases", "poll", &["next-poll"]),
    (
        "timeout-vs-immediate",
        "top-level",
        &["race-millisecond", "race-earlier", "other-run"],
    ),
    (
        "timeout-vs-immediate",
        "inside-io",
        &["check-after-poll", "timers-beat-immediates"],
    ),
    (
        "timeout-vs-immediate",
        "nested",
        &[
            "check-after-timers",
            "nested-immediate",
            "nested-immediate-same-phase",
        ],
    ),
    ("thread-pool", "io-later", &["io-at-once", "race-io"]),
    (
        "thread-pool",
        "pool",
        &["pool-order", "race-threads", "race-same-call"],
    ),
    ("intervals", "cancel", &["cancelled"]),
    ("intervals", "unref", &["unreferenced", "race-ending"]),
    (
        "errors-and-exit",
        "crash",
        &[
            "crashed",
            "ends-in-crash",
            "after-throw",
            "error-listener-at-once",
            "rejections-together",
            "rejections-last",
            "rejections-at-once",
        ],
    ),
    (
        "errors-and-exit",
        "exit",
        &["exited", "exit-last", "after-exit", "ends-with-code"],
    ),
    (
        "errors-and-exit",
        "close",
        &["close-order", "message-order"],
    ),
    ("es-modules", "module-body", &["module-microtasks-first"]),
    ("fixing-races", "fixing", &["fix-still-races"]),
];

/// The lesson and the section for a rule or a misconception.
pub fn section_for(id: &str) -> Option<(&'static str, &'static str)> {
    TOPICS
        .iter()
        .find(|(_, _, ids)| ids.contains(&id))
        .map(|(lesson, section, _)| (*lesson, *section))
}
