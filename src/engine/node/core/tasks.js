// Who scheduled what, and from which line. Explanations and the stepper are built from this.
import { host } from './host.js';
import { callerLine } from './stack.js';

/** In the order of `Queue` in `script/effect.rs`. */
export const Queue = { SYNC: 0, TICK: 1, MICROTASK: 2, TIMERS: 3, POLL: 4, CHECK: 5, CLOSE: 6, EXIT: 7 };

const enqueueJob = queueMicrotask;
let lastId = 0;
let task = -1;

// QuickJS does not say when a microtask is queued. So each task ends by queueing an empty
// job, a fence: the microtasks ahead of the oldest fence were queued by that fence's task.
/** @type {number[]} */
const fences = [];
let fenced = true;
let reachedFence = false;

function fence() {
  fences.shift();
  reachedFence = true;
}

function endTask() {
  if (!fenced && host.hasJobs()) {
    fences.push(task);
    enqueueJob(fence);
  }
  fenced = true;
}

/** @param {number} queue */
export function beginTask(queue) {
  endTask();
  host.begin(queue, 0);
  task++;
  fenced = false;
}

/** @returns {boolean} Whether there was a microtask to run. */
export function runMicrotask() {
  while (host.hasJobs()) {
    endTask();
    host.begin(Queue.MICROTASK, fences[0] ?? 0);
    reachedFence = false;
    host.runJob();
    if (!reachedFence) {
      task++;
      fenced = false;
      return true;
    }
    host.retract();
  }
  return false;
}

/**
 * Notes that the program scheduled a callback.
 * @param {string} api
 * @returns {number} The callback's id.
 */
export function schedule(api) {
  host.scheduled(++lastId, api, callerLine());
  return lastId;
}

/** What the loop calls back, by id: timers, immediates and pool jobs. @type {Map<number, () => void>} */
export const callbacks = new Map();
