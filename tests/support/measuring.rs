//! Timing and printing for the benchmarks.

use std::time::Instant;

/// How long `work` takes.
pub fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    std::hint::black_box(work());
    started.elapsed().as_secs_f64() * 1e3
}

pub fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    let index = values.len() * percent / 100;
    values[index.min(values.len() - 1)]
}

/// The median time of `work` over this many runs, in milliseconds.
pub fn median_of<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    percentile((0..runs).map(|_| milliseconds(&mut work)).collect(), 50)
}

/// Prints one row of results.
pub fn report(work: &str, figure: f64, unit: &str) {
    println!("{work:<110}{figure:>9.2} {unit}");
}
