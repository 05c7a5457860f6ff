//! The server's figures in `docs/performance.md`: the release binary over loopback, on a million attempts.
//! Name parts to run only those: `cargo bench --bench exam -- steady peak`.
//! `TAKERS` sets another number of takers than 20,000.

mod client;
mod load;
#[path = "../../tests/support/measuring.rs"]
mod measuring;
mod pages;
mod school;
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../../tests/support/server/mod.rs"]
mod server;
mod slow_disk;

use school::{School, Size};

type Load = fn(&School);

const LOADS: [(&str, Load); 6] = [
    ("steady", load::steady),
    ("peak", load::peak),
    ("opening", load::opening),
    ("sign-ins", load::sign_ins),
    ("flood", load::flood),
    ("deadline", load::deadline),
];

fn main() {
    #[cfg(unix)]
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let parts: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let wants = |part: &str| parts.is_empty() || parts.iter().any(|named| named == part);
    let takers = std::env::var("TAKERS").ok();
    let mut school = School::build(Size {
        learners: takers.map_or(Size::LARGE.learners, |count| count.parse().unwrap()),
        ..Size::LARGE
    });
    load::wait_for_variants(&school);
    if wants("pages") {
        pages::time_all(&mut School::build(Size::SMALL), &mut school);
    }
    school.server.preload(slow_disk::library());
    for (_, load) in LOADS.into_iter().filter(|(part, _)| wants(part)) {
        // Each load meets cold caches, as on the morning of an exam.
        school.restart();
        load(&school);
    }
}
