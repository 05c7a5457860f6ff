//! The engine against what real Node was recorded to print.

use std::{collections::BTreeSet, path::Path};

use loopquiz::engine::{Checker, Rule};

use crate::{
    cases, list,
    records::{self, Printed, Record, Sample},
};

/// The cases that the engine refuses, each with the subject and the line of its refusal.
const REFUSED: [(&str, &str, u32); 7] = [
    ("close-sockets-last-in-first-out.js", "net.connect", 12),
    ("import-builtin-settles-in-microtasks.js", "import()", 1),
    (
        "io-socket-callback-work-can-finish-in-same-poll.js",
        "net.connect",
        27,
    ),
    ("pending-socket-end-runs-before-poll.js", "net.connect", 9),
    ("puzzle-esm-dynamic-import-then-tick.mjs", "import()", 4),
    ("puzzle-http-round-trip-on-loopback.js", "http", 1),
    ("puzzle-piped-copy-in-small-chunks.js", "zlib", 2),
];

#[test]
fn every_case_agrees_with_its_record_or_is_refused_by_name() {
    let mut refused = Vec::new();
    let mut answered = 0;
    for (program, record) in cases() {
        let listed = match list(&program) {
            Ok(listed) => listed,
            Err(refusal) => {
                refused.push((program.name, refusal.subject, refusal.line.unwrap()));
                continue;
            }
        };
        assert_eq!(listed.cut_short, None, "{}", program.name);
        let listed: BTreeSet<Printed> = listed.orders.into_iter().map(Printed::from).collect();
        let real: BTreeSet<Printed> = serde_json::from_value(record["orders"].clone()).unwrap();
        if record["settled"] == true {
            assert_eq!(listed, real, "{}", program.name);
        } else {
            assert!(listed.is_superset(&real), "{}", program.name);
        }
        answered += 1;
    }
    assert_eq!(
        refused,
        REFUSED.map(|(name, subject, line)| (name.to_owned(), subject.to_owned(), line))
    );
    assert_eq!(answered, 93);
}

#[test]
fn one_node_line_accepts_what_that_line_printed() {
    for (program, record) in cases()
        .into_iter()
        .filter(|(program, _)| list(program).is_ok())
    {
        for order in record["orders"].as_array().unwrap() {
            for line in order["node"].as_array().unwrap() {
                let rule = Rule {
                    node: line.as_str().unwrap().parse().ok(),
                    ..Rule::default()
                };
                let real: Printed = serde_json::from_value(order.clone()).unwrap();
                let listed = Checker::new(&program).unwrap().orders(rule).unwrap().orders;
                assert!(
                    listed.into_iter().any(|order| Printed::from(order) == real),
                    "{} on {line}",
                    program.name
                );
            }
        }
    }
}

#[test]
fn generated_programs_agree_in_both_directions() {
    let records: Vec<Record> = records::read(Path::new(records::RECORDS));
    assert_eq!(records.len(), 300);
    let mut listed = 0;
    let mut unseen = 0;
    for record in records {
        let program = record.program();
        assert_eq!(
            records::rejected(&program, &record.samples),
            [],
            "seed {}:\n{}",
            record.seed,
            record.source
        );
        listed += records::listed(&program, None).unwrap().len();
        unseen += records::unseen(&program, &record.samples).len();
    }
    assert!(
        unseen * 20 <= listed,
        "Node reproduced only {} of {listed} orders",
        listed - unseen
    );
}

/// Programs over the whole surface that have one order: formatting, errors, files, streams, modules.
#[test]
fn the_surface_prints_exactly_what_node_does() {
    let records: Vec<Record> =
        records::read(&Path::new(records::RECORDS).with_file_name("surface.jsonl"));
    assert!(records.len() >= 80);
    for record in records {
        let program = &record.program();
        let samples = &record.samples;
        assert_eq!(
            records::rejected(program, samples),
            [],
            "{}\n{:?}",
            record.source,
            records::listed(program, None)
        );
        assert_eq!(
            records::unseen(program, samples),
            BTreeSet::new(),
            "{}",
            record.source
        );
    }
}

#[test]
fn every_bundled_program_was_sampled_and_no_real_order_is_rejected() {
    const REFRESH: &str =
        "cargo run --example against-node -- --course --node24 PATH --node26 PATH";
    let course = records::of_course();
    assert!(!course.is_empty());
    let mut faults = Vec::new();
    for (program, record) in &course {
        for line in [24, 26] {
            let is_seeded_sample =
                |sample: &Sample| sample.node == line && !sample.plain && !sample.orders.is_empty();
            if !record.samples.iter().any(is_seeded_sample) {
                faults.push(format!("{}: not sampled on Node {line}", record.label));
            }
        }
        for (line, order) in records::rejected(program, &record.samples) {
            faults.push(format!(
                "{}: the engine rejects what Node {line} printed: {order:?}",
                record.label
            ));
        }
    }
    assert!(
        faults.is_empty(),
        "{}\nTo sample new and changed programs, run `{REFRESH}`",
        faults.join("\n")
    );
}
