//! The engine against what real Node was recorded to print.

use std::{collections::BTreeSet, path::Path};

use loopquiz::engine::{Checker, Rule};

use crate::{
    cases, list,
    records::{self, Printed},
};

const REFUSED: [(&str, &str, u32); 7] = [
    ("close-sockets-last-in-first-out.js", "net.connect", 12),
    ("import-builtin-settles-in-microtasks.js", "import()", 1),
    ("io-socket-callback-work-can-finish-in-same-poll.js", "net.connect", 27),
    ("pending-socket-end-runs-before-poll.js", "net.connect", 9),
    ("puzzle-esm-dynamic-import-then-tick.mjs", "import()", 4),
    ("puzzle-http-round-trip-on-loopback.js", "http", 1),
    ("puzzle-piped-copy-in-small-chunks.js", "zlib", 2),
];

#[test]
fn every_case_agrees_with_its_record_or_is_refused_by_name() {
    let (mut refused, mut answered) = (Vec::new(), 0);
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
    assert_eq!(refused, REFUSED.map(|(name, subject, line)| (name.to_owned(), subject.to_owned(), line)));
    assert_eq!(answered, 93);
}

#[test]
fn one_node_line_accepts_what_that_line_printed() {
    for (program, record) in cases().into_iter().filter(|(program, _)| list(program).is_ok()) {
        for order in record["orders"].as_array().unwrap() {
            for line in order["node"].as_array().unwrap() {
                let rule = Rule { node: line.as_str().unwrap().parse().ok(), ..Rule::default() };
                let real: Printed = serde_json::from_value(order.clone()).unwrap();
                let listed = Checker::new(&program).unwrap().orders(rule).unwrap().orders;
                assert!(listed.into_iter().any(|order| Printed::from(order) == real), "{} on {line}", program.name);
            }
        }
    }
}

#[test]
fn generated_programs_agree_in_both_directions() {
    let records = records::read(Path::new(records::RECORDS));
    assert_eq!(records.len(), 300);
    let (mut listed, mut unseen) = (0, 0);
    for record in records {
        assert_eq!(record.rejected(), [], "seed {}:\n{}", record.seed, record.source);
        listed += record.listed(None).unwrap().len();
        unseen += record.unseen().len();
    }
    assert!(unseen * 20 <= listed, "Node reproduced only {} of {listed} orders", listed - unseen);
}

/// Programs over the whole surface that have one order: formatting, errors, files, streams, modules.
#[test]
fn the_surface_prints_exactly_what_node_does() {
    let records = records::read(&Path::new(records::RECORDS).with_file_name("surface.jsonl"));
    assert!(records.len() >= 80);
    for record in records {
        assert_eq!(record.rejected(), [], "{}\n{:?}", record.source, record.listed(None));
        assert_eq!(record.unseen(), BTreeSet::new(), "{}", record.source);
    }
}
