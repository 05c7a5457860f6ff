//! The worker process: it confines itself, names the layers that hold, then answers a line with a line.

use std::io::{self, BufRead, Write};

use super::{
    confinement,
    jobs::{self, Request},
    watchdog::EngineThread,
};
use crate::engine::{Checker, Program, Rule};

pub fn serve(in_background: bool) -> anyhow::Result<()> {
    if in_background {
        confinement::yield_the_processor();
    }
    let mut layers = confinement::before_threads();
    let engine = EngineThread::spawn()?;
    // Whatever the libraries set up on first use, they set up while they still may.
    let warm_up = || {
        Checker::new(&Program::new("main.js", "new Date(0).getHours()"))?.orders(Rule::default())
    };
    anyhow::ensure!(
        engine.run(warm_up).flatten().is_ok(),
        "the engine does not start"
    );
    layers.extend(confinement::after_threads());

    let mut output = io::stdout().lock();
    writeln!(output, "{}", layers.join(", "))?;
    for line in io::stdin().lock().lines() {
        let request: Request = serde_json::from_str(&line?)?;
        match engine.run(|| request.run()) {
            Ok(reply) => writeln!(output, "{reply}")?,
            Err(timeout) => return Ok(writeln!(output, "{}", jobs::reply::<()>(Err(timeout)))?),
        }
    }
    Ok(())
}
