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

// QuickJS does not say when a microtask is queued, so that is worked out. A *landmark* is an event that
// explanations can point to: a task begins, or something is scheduled or printed. Each landmark first queues
// an empty job, a *sentinel*, behind the waiting microtasks. Those ahead of the oldest sentinel were queued
// just after the landmark that it stands for.

/** The number of the last landmark. */
let landmark = -1;
/** The landmark that each sentinel stands for, oldest first. @type {number[]} */
const sentinels = [];
let sentinelsReached = 0;
/** Whether the last landmark has its sentinel, or needs none. */
let hasSentinel = true;

function queueSentinel() {
  if (!hasSentinel && host.hasJobs()) {
    sentinels.push(landmark);
    enqueueJob(reachSentinel);
  }
  hasSentinel = true;
}

/** The job of a sentinel. It is no task, so it takes back the `beginTask` before it. */
function reachSentinel() {
  host.retract();
  landmark--;
  hasSentinel = true;
  sentinelsReached++;
  if (sentinelsReached === sentinels.length) {
    sentinels.length = 0;
    sentinelsReached = 0;
  }
}

export const landmarksPassed = () => landmark;

export function passLandmark() {
  queueSentinel();
  landmark++;
  hasSentinel = false;
}

/** @param {number} queue */
export function beginTask(queue) {
  passLandmark();
  const queuedAfter = queue === Queue.MICROTASK ? (sentinels[sentinelsReached] ?? 0) : 0;
  host.begin(queue, queuedAfter);
}

/** Functions to call after each microtask. @type {(() => void)[]} */
export const afterMicrotask = [];

/** @returns {boolean} Whether there was a microtask to run. */
export function runMicrotask() {
  while (host.hasJobs()) {
    const before = landmark;
    beginTask(Queue.MICROTASK);
    host.runJob();
    const wasSentinel = landmark === before;
    if (wasSentinel) continue;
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
  lastId++;
  host.scheduled(lastId, api, line);
  return lastId;
}

/** What the loop calls back, by id: timers, immediates and pool jobs. @type {Map<number, () => void>} */
export const callbacks = new Map();
