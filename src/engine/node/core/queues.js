// Ticks, microtasks and rejections: all that runs between two callbacks of the loop.
import { process } from './emitter.js';
import { uncaught } from './endings.js';
import { codedError, requireFunction } from './errors.js';
import { defineHidden, host } from './host.js';
import { callerLine, errorLines, noticeError, lastCaller } from './stack.js';
import { Queue, beginTask, runMicrotask, schedule } from './tasks.js';

/** @typedef {{id: number, callback: Function, args: unknown[], next?: Tick}} Tick */
/** @type {Tick | undefined} */
let firstTick;
/** @type {Tick | undefined} */
let lastTick;

/**
 * @param {string} api "internal" for a tick that Node queues for itself.
 * @param {Function} callback
 * @param {unknown[]} [args]
 */
export function queueTick(api, callback, args = []) {
  const tick = { id: schedule(api), callback, args };
  if (firstTick && lastTick) lastTick.next = tick;
  else firstTick = tick;
  lastTick = tick;
}

/** @returns {boolean} Whether there was a tick to run. */
export function runTick() {
  if (!firstTick) return false;
  const { id, callback, args, next } = firstTick;
  firstTick = next;
  beginTask(Queue.TICK);
  host.runs(id);
  callback(...args);
  return true;
}

/** Rejected promises with no handler, until they are reported. @type {Map<object, {reason: unknown, line: number}>} */
const unhandled = new Map();
/** Promises that were reported as unhandled. @type {WeakSet<object>} */
const reported = new WeakSet();
/** Those of them that have got a handler since. @type {object[]} */
const handledLate = [];

/** @param {object} promise @param {unknown} reason @param {boolean} handled */
export function trackRejection(promise, reason, handled) {
  noticeError(reason);
  if (!handled) unhandled.set(promise, { reason, line: callerLine() });
  else if (unhandled.has(promise)) unhandled.delete(promise);
  else if (reported.has(promise)) {
    reported.delete(promise);
    handledLate.push(promise);
  }
}

/** @param {any} reason @param {number} line */
function asError(reason, line) {
  if (reason instanceof Error) return reason;
  const shown = typeof reason === 'object' && reason ? `#<${reason.constructor?.name}>` : String(reason);
  const message =
    'This error originated either by throwing inside of an async function without a catch block, or by ' +
    `rejecting a promise which was not handled with .catch(). The promise rejected with the reason "${shown}".`;
  const error = codedError(Error, 'ERR_UNHANDLED_REJECTION', message);
  errorLines.set(error, line);
  return Object.assign(error, { name: 'UnhandledPromiseRejection' });
}

/** @returns {boolean} Whether there was anything to report. */
export function reportRejections() {
  if (!handledLate.length && !unhandled.size) return false;
  beginTask(Queue.TICK);
  host.runs(schedule('rejection'));
  while (handledLate.length) process.emit('rejectionHandled', handledLate.shift());
  for (const [promise, { reason, line }] of [...unhandled]) {
    if (!unhandled.delete(promise)) continue;
    reported.add(promise);
    if (!process.emit('unhandledRejection', reason, promise)) uncaught(asError(reason, line), 'unhandledRejection');
  }
  return true;
}

export function runMicrotasks() {
  while (runMicrotask());
}

export function runTicks() {
  while (runTick());
}

/** The rules of a drain. They are properties so that a misconception can replace them. */
export const queues = {
  hasWork: () => Boolean(firstTick) || host.hasJobs() || unhandled.size > 0 || handledLate.length > 0,
  /** Runs after an ES module's body. That is itself a microtask, so its microtasks come before its ticks. */
  afterModuleBody: runMicrotasks,
  drain() {
    do {
      runTicks();
      runMicrotasks();
    } while (firstTick || reportRejections());
  },
};

/** @param {Function} callback @param {unknown[]} args */
process.nextTick = function nextTick(callback, ...args) {
  requireFunction(callback);
  queueTick('process.nextTick', callback, args);
};

const enqueueJob = queueMicrotask;
defineHidden(globalThis, 'queueMicrotask', function queueMicrotask(/** @type {Function} */ callback) {
  requireFunction(callback);
  const id = schedule('queueMicrotask');
  enqueueJob(() => {
    host.runs(id);
    try {
      callback();
    } catch (error) {
      uncaught(error);
    }
  });
});

const COMBINATORS = ['all', 'allSettled', 'any', 'race'];
export const nativeThen = Promise.prototype.then;

/** @param {string} called The function that the program called, which has called `then`. */
function reactionApi(called) {
  if (COMBINATORS.includes(called)) return `Promise.${called}`;
  return called === 'catch' || called === 'finally' ? called : 'then';
}

/** Makes a promise's handler report that it runs. @param {number} id @param {any} handler */
function noted(id, handler) {
  if (typeof handler !== 'function') return handler;
  return (/** @type {unknown} */ value) => {
    host.runs(id);
    noticeError(value);
    return handler(value);
  };
}

// Only notes where each reaction was attached; the microtasks are QuickJS's own.
defineHidden(
  Promise.prototype,
  'then',
  /** @this {Promise<unknown>} @param {unknown} onValue @param {unknown} onError */
  function then(onValue, onError) {
    const line = callerLine();
    const called = (line && lastCaller.callee?.getFunctionName()) || 'then';
    const id = schedule(reactionApi(called), line);
    return nativeThen.call(this, noted(id, onValue), noted(id, onError));
  },
);
