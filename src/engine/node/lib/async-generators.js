// Makes QuickJS's async generators behave as V8's, or refuses them, in the two places where they differ.
import { defineHidden, host, setup } from '../core/host.js';
import { refuse } from '../core/refusal.js';
import { afterMicrotask } from '../core/tasks.js';

const prototype = Object.getPrototypeOf(async function* () {}).prototype;
const nativeNext = prototype.next;

// The states of `host.promiseState`.
const PENDING = 0;
const REJECTED = 2;

/**
 * The unanswered calls of `next`, `return` and `throw` on one generator. `own` ones were made here.
 * @typedef {{requests: {promise: object, own: boolean}[], finished: boolean}} RequestQueue
 */
/** @type {WeakMap<object, RequestQueue>} */
const requestQueues = new WeakMap();
/** Generators with several unanswered requests. @type {Map<object, RequestQueue>} */
const withSeveralRequests = new Map();

/** @param {RequestQueue} queue @returns {boolean} Whether any request had been answered. */
function dropAnswered(queue) {
  const before = queue.requests.length;
  while (queue.requests.length) {
    const [state, result] = host.promiseState(queue.requests[0].promise) ?? [PENDING];
    if (state === PENDING) break;
    queue.finished ||= state === REJECTED || result.done;
    queue.requests.shift();
  }
  return queue.requests.length < before;
}

/**
 * A finished generator should answer all its queued requests at once, but QuickJS answers one
 * for each new request. So we make requests of our own until the program's are answered.
 * @param {RequestQueue} queue
 * @param {object} generator
 */
function answerQueued(queue, generator) {
  dropAnswered(queue);
  while (queue.finished && queue.requests.some(({ own }) => !own)) {
    queue.requests.push({ promise: nativeNext.call(generator), own: true });
    if (!dropAnswered(queue)) break;
  }
  if (queue.requests.every(({ own }) => own)) withSeveralRequests.delete(generator);
  else if (queue.requests.length > 1) withSeveralRequests.set(generator, queue);
}

for (const name of ['next', 'return', 'throw']) {
  const native = prototype[name];
  defineHidden(
    prototype,
    name,
    /** @this {object} @param {unknown} value */ function (value) {
      // The two take different numbers of microtasks to leave a generator in the middle of `yield*`.
      if (name !== 'next' && setup.delegatesAsync) refuse('unsupported', `yield* with ${name}()`);
      const promise = native.call(this, value);
      const queue = requestQueues.get(this) ?? { requests: [], finished: false };
      requestQueues.set(this, queue);
      queue.requests.push({ promise, own: false });
      answerQueued(queue, this);
      return promise;
    },
  );
}
afterMicrotask.push(() => withSeveralRequests.forEach(answerQueued));
