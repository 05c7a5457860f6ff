//! The worker process. It confines itself, prints the layers of confinement that hold, and then
//! answers each line of its input with one line.

use std::io::{self, BufRead, Write};

use super::{
    confinement,
    jobs::{self, Request},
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
        match engine.run(|| request.run()) {
            Ok(reply) => writeln!(output, "{reply}")?,
            Err(timeout) => {
                writeln!(output, "{}", jobs::reply::<()>(Err(timeout)))?;
                // The engine's thread is still busy.
                break;
            }
        }
    }
    Ok(())
}
