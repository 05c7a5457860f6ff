//! The `host` object: the Rust functions that the simulated Node calls. `node/host.d.ts` describes them.

use std::{cell::RefCell, ptr, rc::Rc};

use rquickjs::{
    ArrayBuffer, Ctx, Exception, Function, Object, Result, Value, convert::List,
    function::IntoJsFunc, qjs,
};
use serde::{Deserialize, de::IntoDeserializer};

use super::{
    arena::Arena,
    effect::{Effect, PortAction, Queue, Span},
    modules,
    recorder::{Halt, Recorder},
};
use crate::engine::refusal::{Cause, Refusal};

/// What those functions share.
#[derive(Clone)]
pub struct Host {
    pub recorder: Rc<RefCell<Recorder>>,
    pub arena: Rc<Arena>,
}

/// Defines a function that changes the recorder, and unwinds the program if it has then halted.
macro_rules! action {
    ($host:ident, $object:ident, $name:literal, ($($arg:ident: $type:ty),*) => $action:expr) => {
        let host = $host.clone();
        define($object, $name, move |ctx: Ctx, $($arg: $type),*| host.act(&ctx, $action))?;
    };
}

/// Defines a function that records one effect.
macro_rules! effect {
    ($host:ident, $object:ident, $name:literal, $parameters:tt => $effect:expr) => {
        action! { $host, $object, $name, $parameters => |recorder| recorder.record($effect) }
    };
}

/// Defines a function that returns a value from the recorder, and never unwinds the program.
macro_rules! query {
    ($host:ident, $object:ident, $name:literal, ($($arg:ident: $type:ty),*) => $query:expr) => {
        let host = $host.clone();
        define($object, $name, move |$($arg: $type),*| host.query($query))?;
    };
}

impl Host {
    /// Acts on the recorder, then unwinds the program past its `catch` and `finally` blocks if it has ended.
    fn act(&self, ctx: &Ctx, action: impl FnOnce(&mut Recorder)) -> Result<()> {
        let halted = {
            let mut recorder = self.recorder.borrow_mut();
            if self.arena.is_exhausted() {
                recorder.refuse_runaway(Cause::Memory);
            }
            recorder.add_large_allocations(self.arena.take_large_bytes());
            action(&mut recorder);
            recorder.halt.is_some()
        };
        if !halted {
            return Ok(());
        }
        let error = Exception::from_message(ctx.clone(), "halted")?.into_value();
        // SAFETY: the context and the error are both live.
        unsafe { qjs::JS_SetUncatchableError(ctx.as_raw().as_ptr(), error.as_raw()) };
        Err(ctx.throw(error))
    }

    fn query<T>(&self, query: impl FnOnce(&mut Recorder) -> T) -> T {
        query(&mut self.recorder.borrow_mut())
    }

    /// Makes `host` a global, which `node/core/host.js` then takes away.
    pub fn install(&self, ctx: &Ctx) -> Result<()> {
        let object = Object::new(ctx.clone())?;
        self.define_output_and_endings(&object)?;
        self.define_explanation_effects(&object)?;
        self.define_loop_effects(&object)?;
        self.define_time(&object)?;
        define_utilities(&object)?;
        ctx.globals().set("host", object)
    }

    fn define_output_and_endings(&self, object: &Object) -> Result<()> {
        action! { self, object, "print", (text: String, to_stderr: bool, line: u32) =>
            |recorder| recorder.print(text, to_stderr, line)
        }
        action! { self, object, "exit", (code: u8, error: Option<String>, line: u32) =>
            |recorder| recorder.exit(code, error, line)
        }
        action! { self, object, "refuse", (cause: String, subject: String, line: u32, other: u32) =>
            |recorder| recorder.refuse(refusal(&cause, subject, line, other))
        }
        action! { self, object, "lookedFor", (path: String) =>
            |recorder| recorder.note_looked_for(path)
        }
        query! { self, object, "stoppedAt", (line: u32, in_regex: bool) =>
            |recorder| locate_runaway(recorder, line, in_regex)
        }
        Ok(())
    }

    fn define_explanation_effects(&self, object: &Object) -> Result<()> {
        effect! { self, object, "begin", (queue: usize, after: u32) =>
            Effect::Begin { queue: Queue::ALL[queue], after }
        }
        action! { self, object, "retract", () => |recorder| recorder.retract() }
        effect! { self, object, "scheduled", (id: u32, api: String, line: u32) =>
            Effect::Scheduled { id, api, line }
        }
        effect! { self, object, "runs", (id: u32) => Effect::Runs(id) }
        Ok(())
    }

    fn define_loop_effects(&self, object: &Object) -> Result<()> {
        effect! { self, object, "setTimer",
            (id: u32, duration: i64, repeats: bool, referenced: bool) =>
            Effect::SetTimer { id, duration, repeats, referenced }
        }
        effect! { self, object, "repeatTimer", (id: u32, duration: i64, referenced: bool) =>
            Effect::RepeatTimer { id, duration, referenced }
        }
        effect! { self, object, "clearTimer",
            (id: u32, duration: i64, referenced: bool, line: u32) =>
            Effect::ClearTimer { id, duration, referenced, line }
        }
        effect! { self, object, "setImmediate", (id: u32) => Effect::SetImmediate(id) }
        effect! { self, object, "clearImmediate", (id: u32, line: u32) =>
            Effect::ClearImmediate { id, line }
        }
        effect! { self, object, "reference", (id: u32, referenced: bool) =>
            Effect::Reference { id, referenced }
        }
        effect! { self, object, "startJob",
            (id: u32, trips: u8, trips_since_26_8: u8, least: f64, most: f64) =>
            Effect::StartJob { id, trips, trips_since_26_8, work: computing_time(least, most) }
        }
        effect! { self, object, "poolSize", (threads: u16) => Effect::PoolSize(threads) }
        effect! { self, object, "port", (port: u32, action: usize) =>
            Effect::Port { port, action: PortAction::ALL[action] }
        }
        effect! { self, object, "holdServer", (held: bool) => Effect::HoldServer(held) }
        effect! { self, object, "closeServer", () => Effect::CloseServer }
        Ok(())
    }

    fn define_time(&self, object: &Object) -> Result<()> {
        effect! { self, object, "slowLoad", () => Effect::SlowLoad }
        action! { self, object, "work", (least: f64, most: f64) =>
            |recorder| recorder.add_stated_work(least, most)
        }
        query! { self, object, "now", (whole_ms: bool, line: u32) =>
            |recorder| recorder.read_clock(whole_ms, line)
        }
        query! { self, object, "clockWantsLine", () => |recorder| recorder.run.clock.wants_line() }
        query! { self, object, "varying", (line: u32) => |recorder| varying(recorder, line) }
        Ok(())
    }
}

/// Defines the functions that record nothing.
fn define_utilities(object: &Object) -> Result<()> {
    define(object, "hasJobs", has_jobs)?;
    define(object, "runJob", run_job)?;
    define(object, "load", load)?;
    define(object, "promiseState", promise_state)?;
    define(object, "proxyTarget", proxy_target)?;
    define(object, "encodeUtf8", encode_utf8)?;
    define(object, "decodeUtf8", decode_utf8)
}

fn define<'js, Params>(
    object: &Object<'js>,
    name: &str,
    function: impl IntoJsFunc<'js, Params> + 'js,
) -> Result<()> {
    object.set(name, Function::new(object.ctx().clone(), function)?)
}

fn refusal(cause: &str, subject: String, line: u32, other_line: u32) -> Refusal {
    Refusal {
        other_line: (other_line > 0).then_some(other_line),
        ..Refusal::new(cause_named(cause), subject, line)
    }
}

/// The time that a job computes for. One of less than a millisecond counts as a file operation.
fn computing_time(least_ms: f64, most_ms: f64) -> Span {
    if most_ms < 1.0 {
        Span::default()
    } else {
        Span::covering(least_ms, most_ms)
    }
}

/// 1 under the late clock, and 0 under the others.
fn varying(recorder: &mut Recorder, line: u32) -> u8 {
    recorder.note_unpredictable(line);
    u8::from(recorder.run.clock.is_late())
}

fn cause_named(name: &str) -> Cause {
    let parsed: std::result::Result<Cause, serde::de::value::Error> =
        Cause::deserialize(name.into_deserializer());
    parsed.expect("the simulated Node names only known causes")
}

/// Adds the line to a refusal that a limit caused, once the unwinding has found it.
fn locate_runaway(recorder: &mut Recorder, line: u32, in_regex: bool) {
    if let Some(Halt::Refused(refusal)) = &mut recorder.halt
        && refusal.line.is_none()
    {
        let cause = if in_regex && refusal.cause == Cause::EndlessLoop {
            Cause::SlowRegex
        } else {
            refusal.cause
        };
        *refusal = Refusal::new(cause, std::mem::take(&mut refusal.subject), line);
    }
}

fn has_jobs(ctx: Ctx) -> bool {
    // SAFETY: the context is live, and so is its runtime.
    unsafe { qjs::JS_IsJobPending(qjs::JS_GetRuntime(ctx.as_raw().as_ptr())) }
}

/// Runs one microtask. rquickjs can only run them all at once.
fn run_job(ctx: Ctx) -> Result<()> {
    let mut job_context = ptr::null_mut();
    // SAFETY: the runtime is live, and has no other context to hand back.
    let status = unsafe {
        qjs::JS_ExecutePendingJob(qjs::JS_GetRuntime(ctx.as_raw().as_ptr()), &mut job_context)
    };
    if status < 0 {
        Err(rquickjs::Error::Exception)
    } else {
        Ok(())
    }
}

/// The state of a promise and its value or reason; `None` for anything else.
fn promise_state<'js>(ctx: Ctx<'js>, value: Value<'js>) -> Option<List<(u8, Value<'js>)>> {
    let state = value.as_promise()?.state() as u8;
    // SAFETY: the value is a live promise, and `JS_PromiseResult` returns a reference of our own.
    let result = unsafe {
        Value::from_raw(
            ctx.clone(),
            qjs::JS_PromiseResult(ctx.as_raw().as_ptr(), value.as_raw()),
        )
    };
    Some(List((state, result)))
}

fn load<'js>(ctx: Ctx<'js>, name: String) -> Result<Object<'js>> {
    modules::load(&ctx, &name)
}

fn proxy_target<'js>(value: Value<'js>) -> Result<Option<Object<'js>>> {
    value.as_proxy().map(|proxy| proxy.target()).transpose()
}

fn encode_utf8<'js>(ctx: Ctx<'js>, text: String) -> Result<ArrayBuffer<'js>> {
    ArrayBuffer::new_copy(ctx, text)
}

/// The bytes come as a string with one character for each.
fn decode_utf8(latin1: String) -> String {
    let bytes: Vec<u8> = latin1.chars().map(|byte| byte as u8).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}
