//! The functions that the simulated Node calls. `node/host.d.ts` describes them.

use std::{cell::RefCell, ptr, rc::Rc};

use rquickjs::{ArrayBuffer, Ctx, Exception, Function, Object, Result, Value, convert::List, qjs};
use serde::{Deserialize, de::IntoDeserializer};

use super::{
    arena::Arena,
    effect::{Effect, PortAction, Queue, Span},
    modules,
    recorder::{Halt, Recorder},
};
use crate::engine::refusal::{Cause, Refusal};

#[derive(Clone)]
pub struct Host {
    pub recorder: Rc<RefCell<Recorder>>,
    pub arena: Rc<Arena>,
}

impl Host {
    /// Acts on the recorder, then unwinds the program past its `catch` and `finally` blocks if it has ended.
    fn act(&self, ctx: &Ctx, action: impl FnOnce(&mut Recorder)) -> Result<()> {
        let halted = {
            let mut recorder = self.recorder.borrow_mut();
            if self.arena.is_exhausted() {
                recorder.refuse_runaway(Cause::Memory);
            }
            recorder.large_allocations(self.arena.take_large_bytes());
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

    pub fn install<'js>(&self, ctx: &Ctx<'js>) -> Result<()> {
        let object = Object::new(ctx.clone())?;
        macro_rules! define {
            ($name:literal, $function:expr) => {
                object.set($name, Function::new(ctx.clone(), $function)?)?
            };
        }
        macro_rules! action {
            ($name:literal, |$recorder:ident $(, $arg:ident: $type:ty)*| $body:expr) => {{
                let host = self.clone();
                define!($name, move |ctx: Ctx<'js> $(, $arg: $type)*| host.act(&ctx, |$recorder| $body))
            }};
        }
        macro_rules! effect {
            ($name:literal, ($($arg:ident: $type:ty),*) => $effect:expr) => {
                action!($name, |recorder $(, $arg: $type)*| recorder.record($effect))
            };
        }
        macro_rules! query {
            ($name:literal, |$recorder:ident $(, $arg:ident: $type:ty)*| $body:expr) => {{
                let shared = self.recorder.clone();
                define!($name, move |$($arg: $type),*| {
                    let $recorder = &mut *shared.borrow_mut();
                    $body
                })
            }};
        }

        action!("print", |recorder,
                          text: String,
                          to_stderr: bool,
                          line: u32| recorder
            .print(text, to_stderr, line));
        action!("exit", |recorder,
                         code: u8,
                         error: Option<String>,
                         line: u32| recorder
            .exit(code, error, line));
        action!("refuse", |recorder,
                           cause: String,
                           subject: String,
                           line: u32,
                           other_line: u32| {
            let other_line = (other_line > 0).then_some(other_line);
            recorder.refuse(Refusal {
                other_line,
                ..Refusal::new(cause_named(&cause), subject, line)
            });
        });
        query!("stoppedAt", |recorder, line: u32, in_regex: bool| {
            locate_runaway(recorder, line, in_regex)
        });

        effect!("begin", (queue: usize, after: u32) => Effect::Begin { queue: Queue::ALL[queue], after });
        action!("retract", |recorder| recorder.retract());
        effect!("scheduled", (id: u32, api: String, line: u32) => Effect::Scheduled { id, api, line });
        effect!("runs", (id: u32) => Effect::Runs(id));

        effect!("setTimer", (id: u32, duration: i64, repeats: bool, referenced: bool) =>
            Effect::SetTimer { id, duration, repeats, referenced });
        effect!("repeatTimer", (id: u32, duration: i64, referenced: bool) =>
            Effect::RepeatTimer { id, duration, referenced });
        effect!("clearTimer", (id: u32, duration: i64, referenced: bool, line: u32) =>
            Effect::ClearTimer { id, duration, referenced, line });
        effect!("setImmediate", (id: u32) => Effect::SetImmediate(id));
        effect!("clearImmediate", (id: u32, line: u32) => Effect::ClearImmediate { id, line });
        effect!("reference", (id: u32, referenced: bool) => Effect::Reference { id, referenced });
        effect!("startJob", (id: u32, trips: u8, trips_since_26_8: u8, least: f64, most: f64) => {
            let work = if most < 1.0 { Span::default() } else { Span::covering(least, most) };
            Effect::StartJob { id, trips, trips_since_26_8, work }
        });
        effect!("poolSize", (threads: u16) => Effect::PoolSize(threads));
        effect!("port", (port: u32, action: usize) => Effect::Port { port, action: PortAction::ALL[action] });
        effect!("holdServer", (held: bool) => Effect::HoldServer(held));
        effect!("closeServer", () => Effect::CloseServer);
        effect!("slowLoad", () => Effect::SlowLoad);
        action!("work", |recorder, least: f64, most: f64| recorder
            .stated_work(least, most));
        action!("lookedFor", |recorder, path: String| recorder
            .looked_for
            .extend([path]));

        query!("now", |recorder, whole_ms: bool, line: u32| recorder
            .read_clock(whole_ms, line));
        query!("clockWantsLine", |recorder| recorder.run.clock.wants_line());
        query!("varying", |recorder, line: u32| {
            recorder.note_unpredictable(line);
            u8::from(recorder.run.clock.is_late())
        });

        define!("hasJobs", has_jobs);
        define!("runJob", run_job);
        define!("load", |ctx: Ctx<'js>, name: String| modules::load(
            &ctx, &name
        ));
        define!("promiseState", promise_state);
        define!("proxyTarget", |value: Value<'js>| value
            .as_proxy()
            .map(|proxy| proxy.target())
            .transpose());
        define!("encodeUtf8", |ctx: Ctx<'js>, text: String| {
            ArrayBuffer::new_copy(ctx, text)
        });
        define!("decodeUtf8", |latin1: String| {
            String::from_utf8_lossy(&latin1.chars().map(|byte| byte as u8).collect::<Vec<_>>())
                .into_owned()
        });
        ctx.globals().set("host", object)
    }
}

fn cause_named(name: &str) -> Cause {
    let parsed: std::result::Result<Cause, serde::de::value::Error> =
        Cause::deserialize(name.into_deserializer());
    parsed.expect("the simulated Node names only known causes")
}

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

/// rquickjs can only run all jobs at once.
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
