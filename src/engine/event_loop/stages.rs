//! The loop's control flow: the stages that it goes through, and which follows which.

use super::{Conditions, Spin, State};
use crate::engine::{
    refusal::Refusal,
    script::effect::{Id, Step},
};

/// What the loop does next, like a program counter. Each phase has several stages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Stage {
    #[default]
    Start,
    AfterMain,
    EnterLoop,

    // The timers phase.
    Timers,
    NextList,
    NextTimer,
    FireTimer {
        id: Id,
        duration: i64,
    },
    AfterTimers,

    // The poll phase. `quota` is how many more messages the port may deliver in it.
    Poll,
    NextJob,
    AfterJob,
    NextPort,
    NextMessage {
        port: u32,
        quota: u32,
    },
    AfterMessage {
        port: u32,
        quota: u32,
    },

    // The check phase.
    Check,
    TakeImmediates,
    NextImmediate,
    AfterImmediate,

    // The close phase.
    Close,
    NextClose,
    AfterClose,

    // The end of the process.
    AfterBeforeExit,
    /// The loop starts again if a 'beforeExit' listener gave it work.
    ResumeOrExit,
    Exited,
}

/// Collects the states that can follow a state.
pub struct Successors<'a> {
    /// Each with the step that has to run first, if any. The search takes the last one first.
    pub next: Vec<(State, Option<Step>)>,
    pub conditions: &'a Conditions,
}

impl Successors<'_> {
    /// Goes to a stage without running JavaScript.
    pub(super) fn go(&mut self, mut state: State, stage: Stage) {
        state.data.stage = stage;
        self.next.push((state, None));
    }

    /// Runs a step, and then goes to a stage.
    pub(super) fn run(&mut self, mut state: State, step: Step, then: Stage) {
        state.data.stage = then;
        self.next.push((state, Some(step)));
    }

    /// Runs the ticks and microtasks, if there are any, and then goes to a stage.
    pub(super) fn drain(&mut self, mut state: State, then: Stage) {
        state.data.threw = false;
        if state.data.needs_drain {
            self.run(state, Step::Drain, then);
        } else {
            self.go(state, then);
        }
    }

    /// The drain between two callbacks of one phase. There is none before the first.
    pub(super) fn drain_between(&mut self, after_callback: bool, state: State, then: Stage) {
        if after_callback && self.conditions.drains_between_callbacks {
            self.drain(state, then);
        } else {
            self.go(state, then);
        }
    }
}

impl State {
    /// Makes one transition, and adds every state that it can lead to.
    pub fn proceed(mut self, spin: Spin, successors: &mut Successors) -> Result<(), Refusal> {
        match self.data.stage {
            Stage::Start => successors.run(self, Step::Main, Stage::AfterMain),
            Stage::AfterMain => successors.drain(self, Stage::EnterLoop),
            Stage::EnterLoop | Stage::ResumeOrExit if self.is_alive() => {
                self.data.entering = true;
                successors.go(self, Stage::Timers);
            }

            Stage::Timers if spin == Spin::Idle && self.data.immediates.keep_alive() => {
                successors.go(self, Stage::AfterTimers)
            }
            Stage::Timers => self.begin_timers(successors),
            Stage::NextList => self.next_list(successors),
            Stage::NextTimer => self.next_timer(successors),
            Stage::FireTimer { id, duration } => self.fire_timer(id, duration, successors),
            Stage::AfterTimers if self.data.entering || self.is_alive() => {
                self.data.entering = false;
                self.data.threw = false;
                successors.go(self, Stage::Poll);
            }

            Stage::Poll => return self.poll(spin, successors),
            Stage::NextJob => self.next_job(successors),
            Stage::AfterJob if self.data.threw => successors.go(self, Stage::NextJob),
            Stage::AfterJob => successors.drain(self, Stage::NextJob),
            Stage::NextPort => self.next_port(successors),
            Stage::NextMessage { port, quota } => self.next_message(port, quota, successors),
            Stage::AfterMessage { port, quota } => {
                successors.drain(self, Stage::NextMessage { port, quota })
            }

            Stage::Check if successors.conditions.release.drains_before_check() => {
                successors.drain(self, Stage::TakeImmediates)
            }
            Stage::Check | Stage::TakeImmediates => self.take_immediates(successors),
            Stage::NextImmediate => self.next_immediate(successors),
            Stage::AfterImmediate => self.after_immediate(successors),

            Stage::Close => self.begin_close(successors),
            Stage::NextClose => self.next_close(successors),
            Stage::AfterClose => successors.drain(self, Stage::NextClose),

            // Nothing keeps the loop alive.
            Stage::EnterLoop | Stage::AfterTimers => {
                successors.run(self, Step::BeforeExit, Stage::AfterBeforeExit)
            }
            Stage::AfterBeforeExit => successors.drain(self, Stage::ResumeOrExit),
            Stage::ResumeOrExit => successors.run(self, Step::Exit, Stage::Exited),
            Stage::Exited => {}
        }
        Ok(())
    }
}
