// Who scheduled what, and from which line. Explanations and the stepper are built from this.
import { host } from './host.js';
import { callerLine } from './stack.js';

/** In the order of `Queue` in `script/effect.rs`. */
export const Queue = {
  SYNC: 0,
  TICK: 1,
  MICROTASK: 2,
  TIMERS: 3,
  POLL: 4,
  CHECK: 5,
  CLOSE: 6,
  EXIT: 7,
};

const enqueueJob = queueMicrotask;
let lastId = 0;

// QuickJS does not say when a microtask is queued. So each landmark (a task begins, something is
// scheduled or printed) first queues an empty job, a fence: the microtasks ahead of the oldest
// fence were queued just after the landmark before it.
let landmark = -1;
/** @type {number[]} */
const fences = [];
let fencesReached = 0;
let fenced = true;

function putFence() {
  if (!fenced && host.hasJobs()) {
    fences.push(landmark);
    enqueueJob(reachFence);
  }
  fenced = true;
}

function reachFence() {
  host.retract();
  landmark--;
  fenced = true;
  if (++fencesReached === fences.length) fences.length = fencesReached = 0;
}

export const landmarksPassed = () => landmark;

export function passLandmark() {
  putFence();
  landmark++;
  fenced = false;
}

/** @param {number} queue */
export function beginTask(queue) {
  passLandmark();
  host.begin(queue, queue === Queue.MICROTASK ? (fences[fencesReached] ?? 0) : 0);
}

/** @type {(() => void)[]} */
export const afterMicrotask = [];

/** @returns {boolean} Whether there was a microtask to run. */
export function runMicrotask() {
  while (host.hasJobs()) {
    const before = landmark;
    beginTask(Queue.MICROTASK);
    host.runJob();
    if (landmark === before) continue;
    for (const hook of afterMicrotask) hook();
    return true;
  }
  return false;
}

/**
 * Notes that the program scheduled a callback.
 * @param {string} api
 * @param {number} [line]
 * @returns {number} The callback's id.
 */
export function schedule(api, line = callerLine()) {
  passLandmark();
  host.scheduled(++lastId, api, line);
  return lastId;
}

/** What the loop calls back, by id: timers, immediates and pool jobs. @type {Map<number, () => void>} */
export const callbacks = new Map();
