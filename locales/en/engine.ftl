# What the engine has to say, for the command line. Backticks mark code.

## Refusals

refusal = { $line ->
    [0] { $reason }
   *[other] Line { $line }: { $reason }
}
refused-syntax = Syntax error: { $subject }.
refused-unsupported = The engine does not model `{ $subject }`, so it cannot say what this program prints.
refused-unprintable = What Node prints for `{ $subject }` differs between versions. Print one of its fields or a label instead.
refused-browser = `{ $subject }` belongs to the browser, and this program runs in Node. Here you schedule with `setTimeout`, `setImmediate` or `queueMicrotask`, and have events through `EventEmitter`.
refused-dialog = `{ $subject }` belongs to the browser, and this program runs in Node. Print with `console.log` instead.
refused-network = `{ $subject }` needs a network connection, which the engine does not model. Use `fs.readFile` for an I/O callback or `setTimeout` for a delay.
refused-stream = `{ $subject }` needs stream machinery that the engine does not model. It supports `fs.createReadStream` with its events.
refused-other-process = `{ $subject }` needs another process or thread, which the engine does not model. For work off the main thread use `crypto.pbkdf2`.
refused-other-module = `{ $subject }` is not a built-in module that the engine knows. A program is one file: paste the code that it needs into it.
refused-dynamic-import = `import()` takes a different number of microtasks in each Node version. Use a static `import` or `require`.
refused-outside-file = What `{ $subject }` holds depends on the machine. Read `__filename` or a file beside the program.
refused-error-wording = The program reads the message of a `{ $subject }` that V8 or Node words in its own way. Print `error.name`, or throw an error of your own.
refused-random = `{ $subject }` makes the output differ from run to run. Use a fixed value.
refused-machine-speed = The output depends on how many turns a `{ $subject }` loop makes, and so on the speed of the machine.
refused-unpredictable = What the program does depends on the clock or on another value that differs between runs. A time may end a busy-wait or be printed as a number, and nothing else.
refused-file-conflict = This operation on `{ $subject }` overlaps the one on line { $other_line }, and one of them writes, so the result depends on the disk. Start one from the other's callback.
refused-never-exits = The process never exits, because a { $subject } stays open. Call its `close()` or `unref()`.
refused-endless-loop = The code ran for over two seconds without returning to the event loop: an endless loop, or too long a computation. To block, wait on `Date.now()`.
refused-tick-starvation = `process.nextTick` callbacks keep queueing each other, so the event loop never gets its turn. Stop after a few.
refused-microtask-starvation = Microtasks keep queueing each other, so the event loop never gets its turn. Stop after a few.
refused-endless-interval = This `setInterval` is never cleared, so the program never ends. Call `clearInterval` after a few turns.
refused-endless-callbacks = `{ $subject }` callbacks keep scheduling each other, so the program never ends. Stop after a few.
refused-deep-recursion = The recursion is too deep: the call stack overflows.
refused-slow-regex = A regular expression backtracked for over two seconds. Remove its nested repetition.
refused-memory = The program needs more than 64 MB of memory.
refused-output = The program prints more than 20,000 lines or 1 MB.
refused-source-size = The program is larger than 256 KB.
refused-files-size = The program's data files are larger than 2 MB in all.
refused-timeout = The program was stopped after running too long inside a built-in function.

cut-short-too-many-orders = There are too many orders to list them all.
cut-short-too-many-schedules = The callbacks can interleave in too many ways to try them all.
cut-short-out-of-time = The search ran out of time before it had tried every schedule.

## Why an answer is wrong

callback = { $api ->
    [main] the synchronous code
    [await] the code after `await` ({ place })
    [step] a step of a promise chain
    [listener] the listener ({ place })
    [internal] a step of Node's own
   *[other] the `{ $api }` callback ({ place })
}
place = line { $line }{ $told_by ->
    [output] , prints `{ $prints }`
   *[line] {""}
}
lead = { $lead ->
    [direct] `{ $line }` cannot come here: `{ $other }` comes first.
    [example] `{ $line }` cannot come here: another line comes first, such as `{ $other }`.
   *[indirect] `{ $line }` cannot come here: it needs { $second } to run, and `{ $other }` comes before that.
}
same-callback = { lead } Both are printed by { $first }, { $shape ->
    [straight] which reaches line { $other_at } before line { $at }
   *[winding] in one go: each call and each turn of a loop ends before the next begins
}.
sync-first = { lead } All synchronous code runs to its end, and only then can { $second } start.
run-to-completion = { lead } Nothing interrupts { $first } once it has started, so { $second } has to wait.
not-scheduled = { lead } At this point { $second } is not scheduled yet: { $first } is what leads to it.
promise-pending = { lead } Until its promise settles { $second } is not queued, and that takes { $first }.
after-await = { lead } A separate microtask runs { $second }, and it is queued only after { $first } has done its part.
ticks-first = { lead } The nextTick queue is emptied before microtasks, so { $first } overtakes { $second }.
microtasks-finish-first = { lead } Once microtasks have started they all run, { $first } included, and only then comes { $second }.
module-microtasks-first = { lead } An ES module's body is itself a microtask, so { $first } runs before the nextTick queue, where { $second } waits.
chain-steps = { lead } Each link of a promise chain is a microtask of its own: { $first } is already queued, while { $second } is { $steps ->
    [one] one step
   *[other] { $steps } steps
} further on.
microtask-order = { lead } Microtasks run in the order they were queued, and { $first } was queued before { $second }.
tick-order = { lead } Ticks run in the order they were queued, and { $first } was queued before { $second }.
immediate-order = { lead } Immediates run in the order they were set, and { $first } was set before { $second }.
rejections-last = { lead } Node reports rejections only when ticks and microtasks have run out, so { $first } runs before that.
rejections-together = { lead } Node reports all waiting rejections in one go, and only then can { $second } run.
error-listener-at-once = { lead } An 'uncaughtException' listener is called the moment the error escapes, so { $second } has to wait.
rejections-at-once = { lead } Node reports a rejection as soon as ticks and microtasks have run out, so { $first } is called before { $second }.
after-throw = { lead } After an uncaught error Node leaves the queued ticks and microtasks for later, so { $first } overtakes { $second }.
exit-last = { lead } 'beforeExit' and 'exit' listeners are called as the process ends, and { $first } runs before that.
ticks-before-loop = { lead } The nextTick queue is emptied before the loop takes its next callback, so { $first } overtakes { $second }.
microtasks-before-loop = { lead } All microtasks run before the loop takes its next callback, so { $first } overtakes { $second }.
timer-not-due = { lead } The { $ms } ms that { $second } waits have not passed yet, and { $first } is ready to run.
timer-order = { lead } Timers with the same delay{ $ms ->
    [1] {" "}(0 counts as 1 ms)
   *[other] {""}
} fire in the order they were set, and { $first } was set before { $second }.
timer-deadline = { lead } The timer that falls due sooner fires first: { $first } waits { $first_ms } ms and { $second } waits { $second_ms } ms.
timer-set-earlier = { lead } A delay counts from its own call: { $first } waits { $first_ms } ms, but was set so much earlier that it falls due before { $second }.
timer-list = { lead } Node keeps a list of timers per delay and runs all that are due in one list before the next, so { $first } ({ $first_ms } ms) overtakes { $second } ({ $second_ms } ms).
check-after-poll = { lead } { $made ->
    [both] Both were scheduled in the poll phase, where { $origin } ran, and
   *[one] The timer was set in the poll phase, and
} check follows poll, so { $first } runs before any timer.
check-after-timers = { lead } A timer set in the timers phase waits for the next one, and check comes before that, so { $first } overtakes { $second }.
check-finishes = { lead } The loop is past its timers phase and finishes check first, so { $first } overtakes { $second }.
nested-immediate = { lead } An immediate set in the check phase waits for the next iteration, and by then { $first } is due.
timer-already-due = { lead } By the timers phase { $first } is already due, and { $second } has to wait for the { $phase } phase after it.
next-poll = { lead } Only a later poll phase can run { $second }, and check, with { $first }, comes before that.
pool-order = { lead } The pool has a limited number of threads and jobs take time, so { $first } is ready before { $second }.
message-order = { lead } Poll runs finished pool jobs first, then each port's messages in order, so { $first } precedes { $second }.
close-order = { lead } Handles close newest first, and a port's other end closes an iteration later, so { $first } precedes { $second }.
phase-order = { lead } The loop reaches the { $first_phase } phase, with { $first }, before the { $second_phase } phase, with { $second }.

extra-line = `{ $line }` cannot come here: the program prints it only { $times ->
    [one] once
   *[other] { $times } times
}.
cancelled = `{ $line }` is not printed: { $second } is cancelled on line { $at } before it can run.
crashed = `{ $line }` is not printed: before anything gets to it, an uncaught error{ $at ->
    [0] {""}
   *[other] {" "}from line { $at }
} ends the process.
exited = `{ $line }` is not printed: `process.exit` on line { $at } ends the process, and nothing that was waiting runs.
unreferenced = `{ $line }` is not printed: after `unref()` { $second } does not keep the process alive, and it exits first.
after-exit = `{ $line }` is not printed: { $second } is scheduled when the process is already exiting.
never-called = `{ $line }` is not printed: its promise never settles in the way that { $second } waits for.
never-reached = `{ $line }` is not printed: the program never runs that call on line { $at }.
other-run = `{ $line }` is printed only when a race goes the other way, and the lines before it in your answer show that it went this way.
never-printed = This program never prints `{ $line }`.
missing-lines = { $given ->
    [0] The answer is empty, but the output runs to
   *[other] So far so good, but the output goes on for
} at least { $count ->
    [one] one more line
   *[other] { $count } more lines
}: the next comes from { $first }.
ends-in-crash = The lines are right, but the process then dies of an uncaught error, with exit code { $code }.
ends-with-code = The lines are right, but the process ends with exit code { $code } and no uncaught error.
impossible = Node cannot print the lines in this order.
needs-stall = This order would take a freeze of about { $ms } ms at just the wrong moment; a healthy machine stalls for 8 ms at most.

## Misconceptions

misconception-timers-interrupt = A timer interrupts running code
    .truth = JavaScript has one thread. A timer that falls due waits until the running code has returned.
misconception-zero-timeout-at-once = `setTimeout(…, 0)` runs at once
    .truth = It only sets a timer for 1 ms. Its callback comes after all synchronous code, ticks and microtasks.
misconception-timers-beat-immediates = Timers always beat immediates
    .truth = It depends on where the loop is. From an I/O or a timer callback the check phase comes first.
misconception-nested-immediate-same-phase = A nested immediate runs in the same check phase
    .truth = Check takes its queue once. An immediate set meanwhile waits for the next iteration, behind timers and I/O.
misconception-immediate-at-once = `setImmediate` is immediate
    .truth = Despite its name it waits for the check phase, after synchronous code, ticks and microtasks.
misconception-immediates-beat-timers = Immediates always beat timers
    .truth = A timer that is already due fires in the timers phase, which the loop may reach before check.
misconception-io-at-once = I/O calls back at once
    .truth = The call only hands work to the thread pool. The callback runs in a later poll phase.
misconception-promises-beat-ticks = Promises beat `nextTick`
    .truth = After synchronous code or a callback, Node empties the nextTick queue first and runs microtasks second.
misconception-ticks-always-first = `nextTick` always beats promises
    .truth = Inside a microtask (after `await`, in `then`, in an ES module's body) the other microtasks finish first.
misconception-microtasks-between-phases = Microtasks run only between phases
    .truth = Ticks and microtasks run after every callback, even between two timers of one phase.
misconception-tick-at-once = `process.nextTick` calls back at once
    .truth = A tick waits until the running code has returned.
misconception-promises-at-once = A settled promise continues at once
    .truth = `then` and `await` always continue in a microtask, after the running code, even if the value is ready.
misconception-executor-later = The function given to `new Promise` runs later
    .truth = It runs synchronously, inside the constructor. Only `then` callbacks are put off.
misconception-written-order = Everything runs in the order written
    .truth = A scheduling call only puts its callback in a queue. The code around it finishes first.
misconception-delays-ignored = Timers fire in the order they were set
    .truth = Only timers with equal delays do. Otherwise the one that falls due sooner fires first.
misconception-ticks-are-microtasks = Ticks and microtasks share a queue
    .truth = They are two queues, and Node empties one before it turns to the other.
misconception-one-queue = All callbacks share one queue
    .truth = Ticks, microtasks and each phase have their own queues, and ticks and microtasks go first.
