// How the process ends: uncaught errors, `process.exit` and the 'exit' event.
import { process } from './emitter.js';
import { host } from './host.js';
import { callerLine, errorLines, withheldMessages } from './stack.js';
import { Queue, beginTask, runMicrotask, schedule } from './tasks.js';
import { queueImmediate } from './timers.js';

// Node's exit codes.
const UNCAUGHT = 1;
const HANDLER_THREW = 7;
const UNSETTLED_AWAIT = 13;

let exiting = false;
/** Whether an ES module's body is still waiting at an `await`. */
export const topLevel = { awaiting: false };

/** @param {number} fallback @returns {number} */
const exitCode = (fallback) => Number(process.exitCode ?? fallback) & 255;

/** @param {any} error @returns {string} */
function describe(error) {
  if (!(error instanceof Error)) return Object(error) === error ? '{…}' : String(error).toWellFormed();
  const message = withheldMessages.get(error) ?? error.message;
  // For a rejection with something other than an error, the reason says more than Node's wrapper.
  const rejectedWith = /^This error originated.* reason "(.*)"\.$/s.exec(message)?.[1];
  return (rejectedWith ?? `${error.name}: ${message}`).toWellFormed();
}

/** @param {number} code */
function emitExit(code) {
  if (exiting) return;
  exiting = true;
  beginTask(Queue.EXIT);
  process.emit('exit', code);
}

/** @param {number | string} [code] @returns {never} */
export function exit(code) {
  if (code !== undefined) process.exitCode = code;
  const line = callerLine();
  emitExit(Number(process.exitCode ?? 0));
  return host.exit(exitCode(0), undefined, line);
}

/** Ends a process that has nothing left to do. Microtasks that 'exit' listeners queue still run; ticks do not. */
export function exitNaturally() {
  const fallback = topLevel.awaiting ? UNSETTLED_AWAIT : 0;
  try {
    emitExit(Number(process.exitCode ?? fallback));
    while (runMicrotask());
  } catch (error) {
    uncaught(error);
  }
  host.exit(exitCode(fallback), undefined, 0);
}

/**
 * Handles an uncaught error. Returns only if the program has an 'uncaughtException' listener.
 * @param {any} error
 * @param {string} [origin]
 */
export function uncaught(error, origin = 'uncaughtException') {
  const line = errorLines.get(error) ?? 0;
  // The depth at which the stack runs out differs from machine to machine.
  if (withheldMessages.get(error)?.startsWith('Maximum call stack')) host.refuse('deep-recursion', '', line, 0);
  try {
    if (process.listenerCount('uncaughtException')) schedule('uncaught', 0);
    process.emit('uncaughtExceptionMonitor', error, origin);
    if (process.emit('uncaughtException', error, origin)) {
      // Node queues an empty immediate here, which forces one more check phase.
      queueImmediate('internal', () => {}, []);
      return;
    }
  } catch (second) {
    host.exit(HANDLER_THREW, describe(second), line);
  }
  try {
    if (!exiting) process.exitCode = UNCAUGHT;
    emitExit(UNCAUGHT);
  } catch {
    // Node drops what an 'exit' listener throws while the process is already crashing.
  }
  host.exit(exitCode(UNCAUGHT), describe(error), line);
}
