// How the process ends: uncaught errors, `process.exit` and the 'exit' event.
import { process } from './emitter.js';
import { host } from './host.js';
import { callerLine, errorLines, unworded } from './stack.js';
import { Queue, beginTask, runMicrotask, schedule } from './tasks.js';
import { queueImmediate } from './timers.js';

const UNCAUGHT = 1;
const HANDLER_THREW = 7;
const UNSETTLED_AWAIT = 13;

let exiting = false;
export const topLevel = { awaiting: false };

/** @param {number} fallback @returns {number} */
const exitCode = (fallback) => Number(process.exitCode ?? fallback) & 255;

/** @param {any} error @returns {string} */
function describe(error) {
  if (!(error instanceof Error)) return Object(error) === error ? '{…}' : String(error).toWellFormed();
  const rejected = /^This error originated.* reason "(.*)"\.$/s.exec(unworded.get(error) ?? error.message);
  return (rejected?.[1] ?? `${error.name}: ${unworded.get(error) ?? error.message}`).toWellFormed();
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

/** Nothing is left to do. Microtasks that 'exit' listeners queue still run; ticks do not. */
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
 * Returns only if the program has an 'uncaughtException' listener.
 * @param {any} error
 * @param {string} [origin]
 */
export function uncaught(error, origin = 'uncaughtException') {
  const line = errorLines.get(error) ?? 0;
  // The depth at which the stack runs out differs from machine to machine.
  if (unworded.get(error)?.startsWith('Maximum call stack')) host.refuse('deep-recursion', '', line, 0);
  try {
    if (process.listenerCount('uncaughtException')) schedule('uncaught', 0);
    process.emit('uncaughtExceptionMonitor', error, origin);
    // Node queues an empty immediate here, which forces one more check phase.
    if (process.emit('uncaughtException', error, origin)) return void queueImmediate('internal', () => {}, []);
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
