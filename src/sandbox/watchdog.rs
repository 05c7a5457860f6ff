//! Runs the engine on a thread that can be given up on. QuickJS cannot be interrupted inside
//! some built-ins, such as a search through a huge sparse array.

use std::{io, sync::mpsc, thread, time::Duration};

use crate::engine::{Cause, Refusal, STACK_NEEDED, TIME_LIMIT};

pub const HARD_LIMIT: Duration = TIME_LIMIT.saturating_add(Duration::from_millis(450));

type Task = Box<dyn FnOnce() + Send>;

pub struct EngineThread(mpsc::Sender<Task>);

impl EngineThread {
    /// On a smaller stack the engine has to map one of its own for each search.
    pub const STACK: usize = 2 * STACK_NEEDED;

    pub fn spawn() -> io::Result<Self> {
        let (sender, tasks) = mpsc::channel::<Task>();
        thread::Builder::new()
            .stack_size(Self::STACK)
            .spawn(move || tasks.into_iter().for_each(|task| task()))?;
        Ok(Self(sender))
    }

    /// After a timeout the thread is still busy, and the process should exit.
    pub fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let (sender, result) = mpsc::channel();
        let sent = self.0.send(Box::new(move || drop(sender.send(work()))));
        match sent.map(|()| result.recv_timeout(HARD_LIMIT)) {
            Ok(Ok(value)) => Ok(value),
            Ok(Err(mpsc::RecvTimeoutError::Timeout)) => Err(Cause::Timeout.into()),
            _ => panic!("the engine's thread panicked"),
        }
    }
}
