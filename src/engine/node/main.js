// The simulated Node, as Rust calls it: one function for each kind of step.
import { process } from './core/emitter.js';
import { exitNaturally, uncaught } from './core/endings.js';
import { finishModule, runCommonJs } from './core/entry.js';
import { allowTypeofChecks, refuseReplacedMethods } from './core/globals.js';
import { host, setup } from './core/host.js';
import './core/process.js';
import { queues } from './core/queues.js';
import { errorLines, withheldMessages } from './core/stack.js';
import { Queue, beginTask, callbacks } from './core/tasks.js';
import { checkPhase } from './core/timers.js';

export { describeModule } from './core/entry.js';
export { trackRejection } from './core/queues.js';

// The flags that a step returns, as in `script/interpreter.rs`.
const THREW = 1;
const HAS_QUEUED_WORK = 2;

/**
 * Runs one step, and handles what it throws.
 * @param {number | undefined} queue The queue of the task that it begins, if it begins one.
 * @param {() => void} run
 * @returns {number} Flags for the loop.
 */
function step(queue, run) {
  let flags = 0;
  if (queue !== undefined) beginTask(queue);
  try {
    run();
  } catch (error) {
    flags = THREW;
    checkPhase.recovering = queue === Queue.CHECK;
    uncaught(error);
    checkPhase.recovering = false;
  }
  return flags | (queues.hasWork() ? HAS_QUEUED_WORK : 0);
}

/** @param {Setup} given */
export function start(given) {
  Object.assign(setup, given);
  allowTypeofChecks();
  refuseReplacedMethods();
  if (/sort/i.test(setup.source)) host.load('lib/sort');
  if (setup.source.includes('yield')) host.load('lib/async-generators');
  if (setup.misconception) host.load('misconceptions').adopt(setup.misconception);
  beginTask(Queue.SYNC);
}

/** @param {Function} body */
export const commonJs = (body) => step(undefined, () => runCommonJs(body));
/** @param {Promise<unknown>} evaluated */
export const esModule = (evaluated) => step(undefined, () => finishModule(evaluated));
export const drain = () => step(undefined, () => queues.drain());

/** @param {number} queue @param {number} id */
export const callBack = (queue, id) =>
  step(queue, () => {
    host.runs(id);
    callbacks.get(id)?.();
  });

/** @param {number} index */
export const message = (index) => step(Queue.POLL, () => host.load('lib/channel').deliver(index));
/** @param {number} index */
export const portClosed = (index) => step(Queue.CLOSE, () => host.load('lib/channel').announceClose(index));
export const beforeExit = () => step(Queue.EXIT, () => process.emit('beforeExit', process.exitCode ?? 0));
export const exit = () => step(undefined, exitNaturally);

/** @param {any} error One that stopped the program from compiling. @returns {[string, number]} */
export const describeError = (error) => [
  (withheldMessages.get(error) ?? String(error?.message)).replace("token in expression: ''", 'end of the program'),
  errorLines.get(error) ?? 0,
];
