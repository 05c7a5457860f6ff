//! Runs the engine on a thread that can be given up on. QuickJS cannot be interrupted inside
//! some built-ins, such as a search through a huge sparse array.

use std::{io, sync::mpsc, thread, time::Duration};

use crate::engine::{Cause, Refusal, STACK_NEEDED, TIME_LIMIT};

/// How long to wait for the engine: a little past its own limit.
pub const HARD_LIMIT: Duration = TIME_LIMIT.saturating_add(Duration::from_millis(450));

const PANICKED: &str = "the engine's thread panicked";

type Closure = Box<dyn FnOnce() + Send>;

/// A thread that runs the engine, one closure at a time.
pub struct EngineThread(mpsc::Sender<Closure>);

impl EngineThread {
    /// The thread's stack size. On a smaller stack the engine has to map one of its own for each search.
    pub const STACK: usize = 2 * STACK_NEEDED;

    pub fn spawn() -> io::Result<Self> {
        let (sender, closures) = mpsc::channel::<Closure>();
        let serve = move || {
            for closure in closures {
                closure();
            }
        };
        thread::Builder::new()
            .stack_size(Self::STACK)
            .spawn(serve)?;
        Ok(Self(sender))
    }

    /// Runs `work` on the thread, for at most `HARD_LIMIT`. After a timeout the thread is still
    /// busy, and the process should exit.
    pub fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let (sender, result) = mpsc::channel();
        let closure = move || {
            // Nobody is listening any more after a timeout.
            let _ = sender.send(work());
        };
        self.0.send(Box::new(closure)).expect(PANICKED);
        match result.recv_timeout(HARD_LIMIT) {
            Ok(value) => Ok(value),
            Err(mpsc::RecvTimeoutError::Timeout) => Err(Cause::Timeout.into()),
            Err(mpsc::RecvTimeoutError::Disconnected) => panic!("{PANICKED}"),
        }
    }
}
