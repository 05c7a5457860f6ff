// Two places where QuickJS's async generators differ from V8's.
import { hide, host, setup } from '../core/host.js';
import { refuse } from '../core/refusal.js';
import { afterMicrotask } from '../core/tasks.js';

const prototype = Object.getPrototypeOf(async function* () {}).prototype;
const nativeNext = prototype.next;

/** @typedef {{requests: {promise: object, own: boolean}[], finished: boolean}} Ledger */
/** @type {WeakMap<object, Ledger>} */
const ledgers = new WeakMap();
/** Generators with several unanswered requests. @type {Map<object, Ledger>} */
const crowded = new Map();

/** @param {Ledger} ledger @returns {boolean} Whether any request had been answered. */
function dropAnswered(ledger) {
  const before = ledger.requests.length;
  while (ledger.requests.length) {
    const [state, result] = host.promiseState(ledger.requests[0].promise) ?? [0];
    if (state === 0) break;
    ledger.finished ||= state === 2 || result.done;
    ledger.requests.shift();
  }
  return ledger.requests.length < before;
}

/**
 * A finished generator should answer all its queued requests at once, but QuickJS answers one
 * for each new request. So we make requests of our own until the program's are answered.
 * @param {Ledger} ledger
 * @param {object} generator
 */
function answerQueued(ledger, generator) {
  dropAnswered(ledger);
  while (ledger.finished && ledger.requests.some(({ own }) => !own)) {
    ledger.requests.push({ promise: nativeNext.call(generator), own: true });
    if (!dropAnswered(ledger)) break;
  }
  if (ledger.requests.every(({ own }) => own)) crowded.delete(generator);
  else if (ledger.requests.length > 1) crowded.set(generator, ledger);
}

for (const name of ['next', 'return', 'throw']) {
  const native = prototype[name];
  hide(
    prototype,
    name,
    /** @this {object} @param {unknown} value */ function (value) {
      // The two take different numbers of microtasks to leave a generator in the middle of `yield*`.
      if (name !== 'next' && setup.delegatesAsync) refuse('unsupported', `yield* with ${name}()`);
      const promise = native.call(this, value);
      const ledger = ledgers.get(this) ?? { requests: [], finished: false };
      ledgers.set(this, ledger);
      ledger.requests.push({ promise, own: false });
      answerQueued(ledger, this);
      return promise;
    },
  );
}
afterMicrotask.push(() => crowded.forEach(answerQueued));
