//! The worker process. It confines itself, prints the layers of confinement that hold, and then
//! answers each line of its input with one line: the milliseconds of processor time that the job
//! took, or `?`, then a space and the result.

use std::io::{self, BufRead, Write};

use super::{
    confinement,
    jobs::{self, Request},
    pace::processor_time,
    watchdog::EngineThread,
};
use crate::engine::{Checker, Orders, Program, Refusal, Rule};

/// Runs a program, so that the libraries set up what they need while they still may.
fn warm_up() -> Result<Orders, Refusal> {
    let program = Program::new("main.js", "new Date(0).getHours()");
    Checker::new(&program)?.orders(Rule::default())
}

/// Serves requests until the input ends, or one of them times out.
pub fn serve(in_background: bool) -> anyhow::Result<()> {
    if in_background {
        confinement::yield_the_processor();
    }
    let mut layers = confinement::before_threads();
    let engine = EngineThread::spawn()?;
    let warmed_up = engine.run(warm_up);
    anyhow::ensure!(matches!(warmed_up, Ok(Ok(_))), "the engine does not start");
    layers.extend(confinement::after_threads());

    let mut output = io::stdout().lock();
    writeln!(output, "{}", layers.join(", "))?;
    for line in io::stdin().lock().lines() {
        let request: Request = serde_json::from_str(&line?)?;
        let before = processor_time();
        let result = engine.run(|| request.run());
        let used = match before.zip(processor_time()) {
            Some((before, after)) => (after - before).as_millis().to_string(),
            None => "?".to_owned(),
        };
        match result {
            Ok(reply) => writeln!(output, "{used} {reply}")?,
            Err(timeout) => {
                writeln!(output, "{used} {}", jobs::reply::<()>(Err(timeout)))?;
                // The engine's thread is still busy.
                break;
            }
        }
    }
    Ok(())
}
