//! Compares the engine with real Node in both directions, on generated programs or on the bundled course.

#[path = "../support/generator.rs"]
mod generator;
#[path = "../support/records.rs"]
mod records;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

use anyhow::{Result, ensure};
use clap::Parser;
use loopquiz::engine::Program;
use records::{CourseRecord, Printed, Record, Sample};
use serde::{Deserialize, Serialize};

const SAMPLER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/node-orders/node-orders");
const MOST_ORDERS: usize = 12;

// Runs of a course program on each Node.
const RUNS_OF_ONE_ORDER: u32 = 20;
const RUNS_OF_RACE: u32 = 100;
const PLAIN_RUNS: u32 = 3;
/// What the runs are divided by for a `fix` exercise, whose programs are many and alike.
const FIX_DIVISOR: u32 = 4;

/// Signs of work that costs up to a second of each run. On the main thread, a seeded schedule does not time it.
const HEAVY_WORK: [&str; 6] = ["pbkdf2", "scrypt", "1e6", "1e7", "1e8", "1e9"];
/// Signs of what else a seeded schedule does not time: module loads, blocking calls and handles.
const UNSCHEDULED: [&str; 6] = [
    "import ",
    "Sync(",
    "Atomics.wait",
    "createServer",
    "MessageChannel",
    "Stream(",
];

/// Samples programs on real Node and compares what it prints with the engine's orders.
/// Samples that the records already hold are not taken again.
#[derive(Parser)]
struct Options {
    #[arg(long)]
    node24: PathBuf,
    #[arg(long)]
    node26: PathBuf,
    /// Sample the bundled course, not generated programs.
    #[arg(long, conflicts_with_all = ["programs", "first_seed", "runs", "most_runs", "records"])]
    course: bool,
    /// Runs of Node at a time.
    #[arg(long, default_value_t = 2)]
    jobs: u32,
    /// Half of them are races.
    #[arg(long, default_value_t = 300)]
    programs: usize,
    #[arg(long, default_value_t = 1)]
    first_seed: u64,
    /// Runs of every program.
    #[arg(long, default_value_t = 150)]
    runs: u32,
    /// Runs of a program while a listed order has not been seen.
    #[arg(long, default_value_t = 1500)]
    most_runs: u32,
    #[arg(long, default_value = records::RECORDS)]
    records: PathBuf,
}

/// The figures that are printed at the end.
#[derive(Default)]
struct Totals {
    programs: usize,
    races: usize,
    runs: u32,
    listed: usize,
    unseen: usize,
    rejected: usize,
}

impl Totals {
    fn print(&self) {
        println!(
            "{} programs, {} of them races, {} runs of Node",
            self.programs, self.races, self.runs
        );
        println!("real orders rejected: {}", self.rejected);
        let reproduced = self.listed - self.unseen;
        println!("listed orders reproduced: {reproduced} of {}", self.listed);
    }

    /// Counts a program, and prints where the engine and its samples disagree.
    fn add(&mut self, label: &str, program: &Program, samples: &[Sample]) {
        let listed = records::listed(program, None).map_or(0, |orders| orders.len());
        self.programs += 1;
        self.races += usize::from(listed > 1);
        self.runs += samples.iter().map(|sample| sample.runs).sum::<u32>();
        self.listed += listed;
        for order in records::unseen(program, samples) {
            println!("{label}: not reproduced: {}", order.lines.join(" "));
            self.unseen += 1;
        }
        for (line, order) in records::rejected(program, samples) {
            println!(
                "{label}: REJECTED, but Node {line} printed it: {}",
                order.lines.join(" ")
            );
            self.rejected += 1;
        }
    }
}

fn is_race(program: &Program) -> bool {
    records::listed(program, None).is_ok_and(|orders| orders.len() > 1)
}

fn write<'a, T: Serialize + 'a>(
    path: &Path,
    records: impl IntoIterator<Item = &'a T>,
) -> Result<()> {
    let lines: Vec<String> = records
        .into_iter()
        .map(serde_json::to_string)
        .collect::<Result<_, _>>()?;
    Ok(fs::write(path, lines.join("\n") + "\n")?)
}

/// The sample of this Node line and this sort of run. An empty one is added if there is none.
fn sample_of(samples: &mut Vec<Sample>, node: u8, plain: bool) -> &mut Sample {
    let known = samples
        .iter()
        .position(|sample| sample.node == node && sample.plain == plain);
    let index = known.unwrap_or(samples.len());
    if known.is_none() {
        samples.push(Sample {
            node,
            plain,
            runs: 0,
            orders: BTreeSet::new(),
        });
    }
    &mut samples[index]
}

/// Writes a program and its data files into a folder.
fn lay_out(program: &Program, folder: &Path) -> Result<()> {
    for (name, text) in program
        .files
        .iter()
        .chain([(&program.name, &program.source)])
    {
        let (parents, file) = name.rsplit_once('/').unwrap_or(("", name));
        fs::create_dir_all(folder.join(parents))?;
        if !file.is_empty() {
            fs::write(folder.join(name), text)?;
        }
    }
    Ok(())
}

/// Runs the sampler, and adds what it saw to `sample`.
fn sample_more(program: &Program, sample: &mut Sample, runs: u32, options: &Options) -> Result<()> {
    #[derive(Deserialize)]
    struct Report {
        runs: u32,
        orders: BTreeSet<Printed>,
    }
    let folder = tempfile::tempdir()?;
    lay_out(program, folder.path())?;
    let node = if sample.node == 24 {
        &options.node24
    } else {
        &options.node26
    };
    let first_seed = sample.runs + 1;
    let mut sampler = Command::new(SAMPLER);
    sampler.arg("--node").arg(node);
    sampler.arg("--seed").arg(first_seed.to_string());
    sampler.arg("--runs").arg(runs.to_string());
    sampler.arg("--jobs").arg(options.jobs.to_string());
    if sample.plain {
        sampler.arg("--plain");
    }
    sampler.arg("--data").arg(folder.path());
    sampler.arg(folder.path().join(&program.name));
    let output = sampler.output()?;
    ensure!(
        output.status.success(),
        "the sampler failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    let report: Report = serde_json::from_slice(&output.stdout)?;
    sample.orders.extend(report.orders);
    sample.runs += report.runs;
    Ok(())
}

/// Samples a generated program, and goes on while a listed order has not been seen.
fn sample_generated(program: &Program, samples: &mut Vec<Sample>, options: &Options) -> Result<()> {
    let differs_on_24 = program.name.ends_with(".mjs")
        || program.source.contains("fs.")
        || records::listed(program, Some(24)) != records::listed(program, Some(26));
    let lines: &[u8] = if differs_on_24 { &[26, 24] } else { &[26] };
    loop {
        let unseen = records::unseen(program, samples);
        let mut sampled = false;
        for &line in lines {
            let sample = sample_of(samples, line, false);
            let promising = !records::listed(program, Some(line))
                .unwrap_or_default()
                .is_disjoint(&unseen);
            if sample.runs < options.runs || (promising && sample.runs < options.most_runs) {
                sample_more(program, sample, options.runs, options)?;
                sampled = true;
            }
        }
        if !sampled {
            return Ok(());
        }
    }
}

/// Adds generated programs until there are enough, half of them races.
fn add_programs(records: &mut Vec<Record>, options: &Options) {
    let mut races = records
        .iter()
        .filter(|record| is_race(&record.program()))
        .count();
    let mut seed = records
        .last()
        .map_or(options.first_seed, |record| record.seed + 1);
    while records.len() < options.programs {
        let generator::Generated { name, source } = generator::generate(seed);
        let record = Record {
            seed,
            name: name.to_owned(),
            source,
            samples: Vec::new(),
        };
        let program = record.program();
        let needs_race = races * 2 <= records.len();
        let wanted = is_race(&program) == needs_race;
        if wanted && records::listed(&program, None).is_ok_and(|orders| orders.len() <= MOST_ORDERS)
        {
            races += usize::from(is_race(&program));
            records.push(record);
        }
        seed += 1;
    }
}

fn compare_generated(options: &Options) -> Result<Totals> {
    let mut records: Vec<Record> = records::read(&options.records);
    add_programs(&mut records, options);
    let mut totals = Totals::default();
    for index in 0..records.len() {
        let record = &mut records[index];
        let program = record.program();
        sample_generated(&program, &mut record.samples, options)?;
        totals.add(&format!("seed {}", record.seed), &program, &record.samples);
        write(&options.records, &records)?;
    }
    Ok(totals)
}

/// Takes the samples that a program of the course still lacks.
fn sample_bundled(program: &Program, record: &mut CourseRecord, options: &Options) -> Result<()> {
    let mentions = |signs: &[&str]| signs.iter().any(|sign| program.source.contains(sign));
    let loads_late = program
        .source
        .lines()
        .any(|line| line.starts_with(' ') && line.contains("require("));
    let mut runs = if is_race(program) && !mentions(&HEAVY_WORK) {
        RUNS_OF_RACE
    } else {
        RUNS_OF_ONE_ORDER
    };
    if record.label.contains('#') {
        runs /= FIX_DIVISOR;
    }
    let mut wanted = vec![(false, runs)];
    if mentions(&HEAVY_WORK) || mentions(&UNSCHEDULED) || loads_late {
        wanted.push((true, PLAIN_RUNS));
    }
    for (plain, runs) in wanted {
        for line in [24, 26] {
            let sample = sample_of(&mut record.samples, line, plain);
            if sample.runs < runs {
                sample_more(program, sample, runs - sample.runs, options)?;
            }
        }
    }
    Ok(())
}

fn compare_course(options: &Options) -> Result<Totals> {
    let (programs, mut records): (Vec<_>, Vec<_>) = records::of_course().into_iter().unzip();
    let mut totals = Totals::default();
    for (index, program) in programs.iter().enumerate() {
        let record = &mut records[index];
        sample_bundled(program, record, options)?;
        totals.add(&record.label, program, &record.samples);
        write(Path::new(records::COURSE_RECORDS), &records)?;
    }
    Ok(totals)
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let totals = if options.course {
        compare_course(&options)?
    } else {
        compare_generated(&options)?
    };
    totals.print();
    Ok(if totals.rejected == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
