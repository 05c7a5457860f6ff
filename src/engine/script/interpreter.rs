//! One QuickJS with the simulated Node in it. It runs steps, and can be saved and rewound between them.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    mem::ManuallyDrop,
    rc::Rc,
    time::Instant,
};

use rquickjs::{
    Context, Ctx, Function, Module, Object, Persistent, Runtime, Value, context::EvalOptions,
    convert::List, function::IntoArgs, qjs,
};

use super::{
    arena::{Arena, ArenaAllocator, Image},
    clock::ClockKind,
    effect::{Queue, Step, StepResult},
    host::Host,
    modules,
    prepare::Prepared,
    recorder::{Recorder, RunState},
};
use crate::engine::{
    program::ModuleKind,
    refusal::{Cause, Refusal},
};

/// The stack depth past which recursion is refused. It holds a few more calls than V8's stack.
const DEEPEST_STACK: usize = 6 * 1024 * 1024;
/// QuickJS's own limit, for recursion that does not pause to be checked.
const HARD_STACK_LIMIT: usize = 14 * 1024 * 1024;
/// The stack that a caller of `Interpreter::run` must have.
pub const STACK_NEEDED: usize = HARD_STACK_LIMIT + 1024 * 1024;
/// The file name by which `node/core/stack.js` knows the program's frames.
const PROGRAM: &str = "program";

// The flags that a step returns, as in `node/main.js`.
const THREW: u8 = 1;
const HAS_QUEUED_WORK: u8 = 2;

/// A saved state of an interpreter between two steps.
#[derive(Default)]
pub struct Snapshot {
    heap: Image,
    run: RunState,
}

impl Snapshot {
    pub fn size(&self) -> usize {
        self.heap.size()
    }
}

/// What the interrupt handler holds the running step to.
#[derive(Clone, Copy)]
struct Limits {
    deadline: Instant,
    stack_top: usize,
}

/// A QuickJS runtime whose whole state can be copied.
pub struct Interpreter {
    // Never dropped: that would free, one by one, objects that go with the arena anyway.
    context: ManuallyDrop<Context>,
    /// The exports of `node/main.js`.
    node: ManuallyDrop<Persistent<Object<'static>>>,
    host: Host,
    limits: Rc<Cell<Option<Limits>>>,
    /// The heap before any program ran.
    pristine: Image,
    /// Snapshots that are no longer needed. Their memory is reused, which is faster than fresh memory.
    pub spare: Vec<Snapshot>,
}

#[inline(always)]
fn stack_pointer() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

impl Interpreter {
    pub fn new() -> Self {
        Self::start().expect("the simulated Node loads")
    }

    fn start() -> rquickjs::Result<Self> {
        let host = Host {
            recorder: Rc::default(),
            arena: Rc::new(Arena::new()),
        };
        let runtime = Runtime::new_with_alloc(ArenaAllocator(host.arena.clone()))?;
        runtime.set_max_stack_size(HARD_STACK_LIMIT);
        runtime.set_gc_threshold(4 * 1024 * 1024);
        runtime.set_loader(
            modules::OwnImportsOnly(host.recorder.clone()),
            modules::Bytecode,
        );
        let context = Context::full(&runtime)?;
        let node = context.with(|ctx| {
            host.install(&ctx)?;
            modules::load(&ctx, "main").map(|exports| Persistent::save(&ctx, exports))
        })?;

        track_rejections(&runtime, node.clone());
        let limits = Rc::new(Cell::new(None));
        enforce_limits(&runtime, host.clone(), limits.clone());

        let mut pristine = Image::default();
        host.arena.save(&mut pristine);
        Ok(Self {
            context: ManuallyDrop::new(context),
            node: ManuallyDrop::new(node),
            host,
            limits,
            pristine,
            spare: Vec::new(),
        })
    }

    /// Rewinds to before any program ran.
    pub fn reset(&mut self, clock_kind: ClockKind) {
        // SAFETY: see `restore`.
        unsafe { self.host.arena.restore(&self.pristine) };
        *self.host.recorder.borrow_mut() = Recorder {
            run: RunState::new(clock_kind),
            ..Recorder::default()
        };
    }

    pub fn save(&mut self) -> Snapshot {
        let mut snapshot = self.spare.pop().unwrap_or_default();
        self.host.arena.save(&mut snapshot.heap);
        snapshot.run.clone_from(&self.host.recorder.borrow().run);
        snapshot
    }

    /// Rewinds to a snapshot.
    ///
    /// # Safety
    /// The snapshot must come from this interpreter.
    pub unsafe fn restore(&mut self, snapshot: &Snapshot) {
        // SAFETY: `&mut self` rules out a running step. Between steps Rust refers only to the
        // context and to `node`, as it has since `start`, and every host function was made there.
        unsafe { self.host.arena.restore(&snapshot.heap) };
        let mut recorder = self.host.recorder.borrow_mut();
        recorder.run.clone_from(&snapshot.run);
    }

    pub fn heap_size(&self) -> usize {
        self.host.arena.used()
    }

    pub fn recorder(&self) -> &RefCell<Recorder> {
        &self.host.recorder
    }

    pub fn take_looked_for(&mut self) -> BTreeSet<String> {
        std::mem::take(&mut self.host.recorder.borrow_mut().looked_for)
    }

    /// Runs one step from the present state.
    pub fn run(
        &mut self,
        program: &Prepared,
        step: Step,
        deadline: Instant,
    ) -> Result<StepResult, Refusal> {
        self.limits.set(Some(Limits {
            deadline,
            stack_top: stack_pointer(),
        }));
        self.host.recorder.borrow_mut().begin(step);
        let flags = self.context.with(|ctx| {
            // SAFETY: the context is live. The caller's stack may have changed since the heap was saved.
            unsafe { qjs::JS_UpdateStackTop(qjs::JS_GetRuntime(ctx.as_raw().as_ptr())) };
            let flags = Persistent::clone(&self.node)
                .restore(&ctx)
                .and_then(|node| self.call_step(&ctx, &node, program, step));
            if flags.is_err() {
                // Clears the pending exception.
                ctx.catch();
            }
            flags
        });
        let mut recorder = self.host.recorder.borrow_mut();
        if self.host.arena.is_exhausted() {
            recorder.refuse(Cause::Memory.into());
        } else if flags.is_err() {
            // Every other error is caught inside the step, so the program broke a built-in that Node's own code needs.
            recorder.refuse(Refusal::new(Cause::Unsupported, "a changed built-in", 0));
        }
        let flags = flags.unwrap_or_default();
        Ok(StepResult {
            effects: recorder.finish()?,
            threw: flags & THREW != 0,
            needs_drain: flags & HAS_QUEUED_WORK != 0,
        })
    }

    /// Returns the flags of `step` in `node/main.js`.
    fn call_step<'js>(
        &self,
        ctx: &Ctx<'js>,
        node: &Object<'js>,
        program: &Prepared,
        step: Step,
    ) -> rquickjs::Result<u8> {
        match step {
            Step::Main => self.run_main(ctx, node, program),
            Step::Drain => call(node, "drain", ()),
            Step::Timer(id) => call(node, "callBack", (Queue::Timers as u8, id)),
            Step::Job(id) => call(node, "callBack", (Queue::Poll as u8, id)),
            Step::Immediate(id) => call(node, "callBack", (Queue::Check as u8, id)),
            Step::Message { port } => call(node, "message", (port,)),
            Step::PortClosed { port } => call(node, "portClosed", (port,)),
            Step::BeforeExit => call(node, "beforeExit", ()),
            Step::Exit => call(node, "exit", ()),
        }
    }

    /// Compiles and runs the program's own file.
    fn run_main<'js>(
        &self,
        ctx: &Ctx<'js>,
        node: &Object<'js>,
        program: &Prepared,
    ) -> rquickjs::Result<u8> {
        let setup = ctx.json_parse(program.setup.as_str())?;
        call::<()>(node, "start", (setup,))?;
        let refuse_syntax = |error| {
            let refusal = syntax_refusal(ctx, node, program);
            self.host.recorder.borrow_mut().refuse(refusal);
            error
        };
        match program.module {
            ModuleKind::CommonJs => {
                let mut options = EvalOptions::default();
                options.strict = false;
                options.filename = Some(PROGRAM.to_owned());
                let wrapped = format!(
                    "(function (exports, require, module, __filename, __dirname) {{{}\n}})",
                    program.code
                );
                let body: Value = ctx
                    .eval_with_options(wrapped, options)
                    .map_err(refuse_syntax)?;
                call(node, "commonJs", (body,))
            }
            ModuleKind::Module => {
                let module = Module::declare(ctx.clone(), PROGRAM, program.code.as_str())
                    .map_err(refuse_syntax)?;
                call::<()>(node, "describeModule", (module.meta()?,))?;
                let (_, evaluated) = module.eval().map_err(refuse_syntax)?;
                call(node, "esModule", (evaluated,))
            }
        }
    }
}

/// Tells the simulated Node of each promise that is rejected with no handler, or gets one later.
fn track_rejections(runtime: &Runtime, node: Persistent<Object<'static>>) {
    runtime.set_host_promise_rejection_tracker(Some(Box::new(
        move |ctx, promise, reason, handled| {
            let tracked = node
                .clone()
                .restore(&ctx)
                .and_then(|node| call::<()>(&node, "trackRejection", (promise, reason, handled)));
            // It fails only once a limit is hit, and that is recorded already.
            if tracked.is_err() {
                ctx.catch();
            }
        },
    )));
}

/// Makes QuickJS stop a step that goes past the current limits.
fn enforce_limits(runtime: &Runtime, host: Host, limits: Rc<Cell<Option<Limits>>>) {
    let handler = move || limits.get().is_some_and(|limits| must_stop(&host, limits));
    runtime.set_interrupt_handler(Some(Box::new(handler)));
}

/// Takes the pending exception, which kept the program from compiling.
fn syntax_refusal<'js>(ctx: &Ctx<'js>, node: &Object<'js>, program: &Prepared) -> Refusal {
    match call::<List<(String, u32)>>(node, "describeError", (ctx.catch(),)) {
        Ok(List((message, line))) => {
            Refusal::new(Cause::Syntax, message, program.last_line.min(line))
        }
        Err(_) => Refusal::new(Cause::Syntax, "a NUL character", 0),
    }
}

/// Calls an export of `node/main.js`.
fn call<'js, R: rquickjs::FromJs<'js>>(
    node: &Object<'js>,
    name: &str,
    args: impl IntoArgs<'js>,
) -> rquickjs::Result<R> {
    node.get::<_, Function>(name)?.call(args)
}

/// The interrupt handler: counts the work done, and says whether the step has hit a limit.
fn must_stop(host: &Host, limits: Limits) -> bool {
    let mut recorder = host.recorder.borrow_mut();
    if recorder.halt.is_some() {
        return true;
    }
    recorder.count_interrupt();
    if host.arena.is_exhausted() {
        recorder.refuse_runaway(Cause::Memory);
    } else if limits.stack_top.saturating_sub(stack_pointer()) > DEEPEST_STACK {
        recorder.refuse(Cause::DeepRecursion.into());
    } else if Instant::now() > limits.deadline {
        recorder.refuse_runaway(Cause::EndlessLoop);
    }
    recorder.halt.is_some()
}
