//! Compares the engine with real Node in both directions, on generated programs.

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
use records::{Printed, Record, Sample};

const SAMPLER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/node-orders/node-orders");
const MOST_ORDERS: usize = 12;

/// Samples generated programs on real Node and compares what it prints with the engine's orders.
/// Samples that the records already hold are not taken again.
#[derive(Parser)]
struct Options {
    #[arg(long)]
    node24: PathBuf,
    #[arg(long)]
    node26: PathBuf,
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

fn sample_more(record: &mut Record, line: u8, node: &Path, runs: u32) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Report {
        orders: BTreeSet<Printed>,
    }
    if !record.samples.iter().any(|sample| sample.node == line) {
        record.samples.push(Sample { node: line, runs: 0, orders: BTreeSet::new() });
    }
    let sample = record.samples.iter_mut().find(|sample| sample.node == line).expect("just added");
    let folder = tempfile::tempdir()?;
    let file = folder.path().join(&record.name);
    fs::write(&file, &record.source)?;
    let (first_seed, count) = ((sample.runs + 1).to_string(), runs.to_string());
    let output = Command::new(SAMPLER)
        .arg("--node")
        .arg(node)
        .args(["--seed", &first_seed, "--runs", &count])
        .arg(&file)
        .output()?;
    ensure!(output.status.success(), "the sampler failed: {}", String::from_utf8_lossy(&output.stderr));
    sample.orders.extend(serde_json::from_slice::<Report>(&output.stdout)?.orders);
    sample.runs += runs;
    Ok(())
}

fn sample(record: &mut Record, options: &Options) -> Result<()> {
    let differs_on_24 = record.name.ends_with(".mjs")
        || record.source.contains("fs.")
        || record.listed(Some(24)) != record.listed(Some(26));
    let nodes = [(26, &options.node26), (24, &options.node24)];
    let nodes = &nodes[..if differs_on_24 { 2 } else { 1 }];
    loop {
        let unseen = record.unseen();
        let mut sampled = false;
        for &(line, node) in nodes {
            let done = record.samples.iter().find(|sample| sample.node == line).map_or(0, |sample| sample.runs);
            let promising = !record.listed(Some(line)).unwrap_or_default().is_disjoint(&unseen);
            if done < options.runs || (promising && done < options.most_runs) {
                sample_more(record, line, node, options.runs)?;
                sampled = true;
            }
        }
        if !sampled {
            return Ok(());
        }
    }
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let mut records = records::read(&options.records);
    let is_race = |record: &Record| record.listed(None).is_ok_and(|orders| orders.len() > 1);
    let mut races = records.iter().filter(|record| is_race(record)).count();
    let mut seed = records.last().map_or(options.first_seed, |record| record.seed + 1);
    while records.len() < options.programs {
        let generator::Generated { name, source } = generator::generate(seed);
        let record = Record { seed, name: name.to_owned(), source, samples: Vec::new() };
        let wanted = is_race(&record) == (races * 2 <= records.len());
        if wanted && record.listed(None).is_ok_and(|orders| orders.len() <= MOST_ORDERS) {
            races += usize::from(is_race(&record));
            records.push(record);
        }
        seed += 1;
    }

    let (mut listed, mut unseen, mut rejected) = (0, 0, 0);
    for index in 0..records.len() {
        sample(&mut records[index], &options)?;
        let lines: Vec<String> = records.iter().map(serde_json::to_string).collect::<Result<_, _>>()?;
        fs::write(&options.records, lines.join("\n") + "\n")?;
        let record = &records[index];
        listed += record.listed(None).map_or(0, |orders| orders.len());
        for order in record.unseen() {
            println!("seed {}: not reproduced: {}", record.seed, order.lines.join(" "));
            unseen += 1;
        }
        for (line, order) in record.rejected() {
            println!("seed {}: REJECTED, but Node {line} printed it: {}", record.seed, order.lines.join(" "));
            rejected += 1;
        }
    }
    let runs: u32 = records.iter().flat_map(|record| &record.samples).map(|sample| sample.runs).sum();
    println!("{} programs, {races} of them races, {runs} runs of Node", records.len());
    println!("real orders rejected: {rejected}");
    println!("listed orders reproduced: {} of {listed}", listed - unseen);
    Ok(if rejected == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
