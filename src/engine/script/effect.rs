//! The language between the loop and the script: the loop asks for steps, and steps yield effects.

use serde::{Deserialize, Serialize};

/// The id of a scheduled callback. Ids count up along one run.
pub type Id = u32;

/// One call into JavaScript.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// The program's own file.
    Main,
    /// Ticks, microtasks and rejections, until none is left.
    Drain,
    /// The callback of a timer.
    Timer(Id),
    /// The callback of a pool job.
    Job(Id),
    /// The delivery of one message to a port.
    Message {
        port: u32,
    },
    Immediate(Id),
    /// The 'close' event of a port.
    PortClosed {
        port: u32,
    },
    /// The 'beforeExit' event.
    BeforeExit,
    Exit,
}

/// Where a callback waited for its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Queue {
    Sync,
    Tick,
    Microtask,
    Timers,
    Poll,
    Check,
    Close,
    /// The listeners of 'beforeExit' and 'exit'.
    Exit,
}

impl Queue {
    pub const ALL: [Self; 8] = [
        Self::Sync,
        Self::Tick,
        Self::Microtask,
        Self::Timers,
        Self::Poll,
        Self::Check,
        Self::Close,
        Self::Exit,
    ];
}

/// What a program does to a `MessagePort`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PortAction {
    Open,
    Post,
    Start,
    Stop,
    Ref,
    Unref,
    Close,
}

impl PortAction {
    pub const ALL: [Self; 7] = [
        Self::Open,
        Self::Post,
        Self::Start,
        Self::Stop,
        Self::Ref,
        Self::Unref,
        Self::Close,
    ];
}

/// A duration that is known only within limits, in whole milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub least: i64,
    pub most: i64,
}

impl Span {
    /// The narrowest span that holds these fractional milliseconds.
    pub fn covering(least: f64, most: f64) -> Self {
        // Keeps sums of spans far from overflow, whatever a program passes.
        let bounded = |ms: f64| (ms as i64).clamp(0, 1 << 40);
        Self {
            least: bounded(least.floor()),
            most: bounded(most.ceil()),
        }
    }
}

/// The `api` of the callbacks that the simulated Node schedules for itself.
pub const INTERNAL: &str = "internal";

/// One thing that a step did. A `line` is a line of the program, or 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Print {
        text: String,
        to_stderr: bool,
        line: u32,
    },
    Exit {
        code: u8,
        error: Option<String>,
        line: u32,
    },

    SetTimer {
        id: Id,
        duration: i64,
        repeats: bool,
        referenced: bool,
    },
    /// An interval rejoins its list after its callback.
    RepeatTimer {
        id: Id,
        duration: i64,
        referenced: bool,
    },
    ClearTimer {
        id: Id,
        duration: i64,
        referenced: bool,
        line: u32,
    },
    SetImmediate(Id),
    ClearImmediate {
        id: Id,
        line: u32,
    },
    /// `ref()` or `unref()` of a timer or an immediate.
    Reference {
        id: Id,
        referenced: bool,
    },
    /// A job for the thread pool: its trips there, by release, and its computing time.
    StartJob {
        id: Id,
        trips: u8,
        trips_since_26_8: u8,
        work: Span,
    },
    /// The number of threads in the pool.
    PoolSize(u16),
    Port {
        port: u32,
        action: PortAction,
    },
    /// A server starts or stops keeping the process alive.
    HoldServer(bool),
    CloseServer,

    /// The first load of a slow module.
    SlowLoad,
    /// Heavy work on the main thread.
    Work(Span),
    /// The first of a series of clock reads. `read` numbers the series from 1 along one run.
    ClockRead {
        read: u32,
    },
    /// A series of reads went on until the clock showed `until`. `clock_comparison.rs` turns this
    /// into a `BusyWait`.
    UnmeasuredWait {
        read: u32,
        until: f64,
        whole_ms: bool,
        line: u32,
    },
    /// A busy-wait that ends `span` after the read `since_read`.
    BusyWait {
        since_read: u32,
        span: Span,
        line: u32,
    },

    // The loop ignores the rest: they say who scheduled what, for explanations.
    /// A task begins. A microtask was queued just after the landmark numbered `after`; see
    /// `node/core/tasks.js`.
    Begin {
        queue: Queue,
        after: u32,
    },
    /// The function `api` scheduled a callback.
    Scheduled {
        id: Id,
        api: String,
        line: u32,
    },
    /// The running task calls this scheduled callback.
    Runs(Id),
}

impl Effect {
    /// Whether it only says who scheduled what. The loop ignores such effects.
    pub fn is_only_for_explanations(&self) -> bool {
        matches!(
            self,
            Self::Begin { .. } | Self::Scheduled { .. } | Self::Runs(_)
        )
    }
}

/// What one step did.
#[derive(Clone, Debug, Default)]
pub struct StepResult {
    pub effects: Vec<Effect>,
    /// Whether it threw, and an 'uncaughtException' listener kept the process alive.
    pub threw: bool,
    /// Whether ticks, microtasks or rejections are waiting for a drain.
    pub needs_drain: bool,
}
