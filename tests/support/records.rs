//! What real Node printed for generated programs and for those of the bundled course.

use std::{collections::BTreeSet, fs, path::Path};

use loopquiz::{
    course::{Kind, files},
    engine::{Checker, Order, Orders, Program, Refusal, Rule, output},
    grading::kinds,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

pub const RECORDS: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/against_node/records.jsonl"
);
pub const COURSE_RECORDS: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/against_node/course.jsonl"
);

/// An order as the sampler sees it: standard output and the exit code.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Printed {
    pub lines: Vec<String>,
    pub exit_code: Option<u8>,
}

impl From<Order> for Printed {
    fn from(order: Order) -> Self {
        Self {
            lines: order.lines,
            exit_code: Some(order.exit_code),
        }
    }
}

impl Printed {
    /// Whether this listed order, which may hold placeholders, is the `real` one.
    fn matches(&self, real: &Self) -> bool {
        self.exit_code == real.exit_code
            && self.lines.len() == real.lines.len()
            && self
                .lines
                .iter()
                .zip(&real.lines)
                .all(|(listed, real)| output::matches(listed, real))
    }
}

/// The orders that one Node line printed over some runs of a program.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sample {
    pub node: u8,
    /// Whether Node ran on the real clock, and not on seeded schedules.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub plain: bool,
    pub runs: u32,
    pub orders: BTreeSet<Printed>,
}

/// A generated program, with its samples.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub seed: u64,
    pub name: String,
    pub source: String,
    pub samples: Vec<Sample>,
}

impl Record {
    pub fn program(&self) -> Program {
        Program::new(&self.name, &self.source)
    }
}

/// A program of the bundled course. Only the digest identifies it, so it can be moved or renamed.
#[derive(Serialize, Deserialize)]
pub struct CourseRecord {
    /// `lesson/example`, an exercise's id, or `id#number` for one way to fill a `fix` exercise's slots.
    pub label: String,
    pub digest: String,
    pub samples: Vec<Sample>,
}

/// The records of a file with one on each line. A missing file has none.
pub fn read<T: DeserializeOwned>(path: &Path) -> Vec<T> {
    let text = fs::read_to_string(path).unwrap_or_default();
    text.lines()
        .map(|line| serde_json::from_str(line).expect("a record"))
        .collect()
}

fn digest(program: &Program) -> String {
    let contents =
        serde_json::to_vec(&(&program.source, program.module, &program.files)).expect("plain data");
    hex::encode(&Sha256::digest(contents)[..8])
}

/// Every program of the bundled course, with its label.
fn course_programs() -> Vec<(String, Program)> {
    let course = files::read(&files::bundled()).course;
    let mut programs = Vec::new();
    for lesson in &course.lessons {
        for (name, example) in &lesson.examples {
            programs.push((format!("{}/{name}", lesson.id), example.for_engine()));
        }
    }
    for exercise in &course.exercises {
        let samples = kinds::of(exercise)
            .candidates(&exercise.sample)
            .expect("a valid exercise");
        for (number, sample) in samples.iter().enumerate() {
            let program = sample.for_engine();
            if !matches!(exercise.kind, Kind::Fix { .. }) {
                programs.push((exercise.id.to_string(), program));
            } else if listed(&program, None).is_ok() {
                programs.push((format!("{}#{number}", exercise.id), program));
            }
        }
    }

    programs
}

/// Every distinct program of the bundled course, with the samples that `COURSE_RECORDS` holds for it.
pub fn of_course() -> Vec<(Program, CourseRecord)> {
    let stored: Vec<CourseRecord> = read(Path::new(COURSE_RECORDS));
    let mut digests = BTreeSet::new();
    let mut records = Vec::new();
    for (label, program) in course_programs() {
        let digest = digest(&program);
        let is_new = digests.insert(digest.clone());
        if !is_new {
            continue;
        }
        let known = stored.iter().find(|record| record.digest == digest);
        let samples = known.map_or_else(Vec::new, |record| record.samples.clone());
        records.push((
            program,
            CourseRecord {
                label,
                digest,
                samples,
            },
        ));
    }
    records
}

/// What the engine lists, for one Node line or for all.
pub fn listed(program: &Program, node: Option<u8>) -> Result<BTreeSet<Printed>, Refusal> {
    let rule = Rule {
        node,
        ..Rule::default()
    };
    let Orders { orders, .. } = Checker::new(program)?.orders(rule)?;
    Ok(orders.into_iter().map(Printed::from).collect())
}

/// Real orders that the engine does not list for the Node line that printed them.
pub fn rejected(program: &Program, samples: &[Sample]) -> Vec<(u8, Printed)> {
    let mut rejected = Vec::new();
    for sample in samples {
        let listed = listed(program, Some(sample.node)).unwrap_or_default();
        for real in &sample.orders {
            if !listed.iter().any(|order| order.matches(real)) {
                rejected.push((sample.node, real.clone()));
            }
        }
    }
    rejected
}

/// Listed orders that no sample holds.
pub fn unseen(program: &Program, samples: &[Sample]) -> BTreeSet<Printed> {
    let mut listed = listed(program, None).unwrap_or_default();
    listed.retain(|order| {
        !samples
            .iter()
            .flat_map(|sample| &sample.orders)
            .any(|real| order.matches(real))
    });
    listed
}
