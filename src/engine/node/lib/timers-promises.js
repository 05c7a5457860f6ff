// The `timers/promises` module. It takes as many microtasks as the real one.
import { AbortError, argumentError } from '../core/errors.js';
import { nativeThen } from '../core/queues.js';
import { partlyModelled } from '../core/refusal.js';
import { Immediate, Timeout, queueImmediate } from '../core/timers.js';

/** @typedef {{signal?: any, ref?: boolean}} Options */

/** @param {unknown} delay @param {any} signal @returns {Error | undefined} */
function reasonNotToStart(delay, signal) {
  if (delay !== undefined && typeof delay !== 'number') return argumentError('delay', 'of type number', delay);
  return signal?.aborted ? new AbortError(signal.reason) : undefined;
}

/**
 * @param {unknown} delay
 * @param {any} signal
 * @param {(resolve: (value: unknown) => void) => () => void} start Returns the way to cancel.
 * @returns {Promise<unknown>}
 */
function cancellable(delay, signal, start) {
  const obstacle = reasonNotToStart(delay, signal);
  if (obstacle) return Promise.reject(obstacle);
  const { promise, resolve, reject } = Promise.withResolvers();
  const cancel = start(resolve);
  if (!signal) return promise;
  const onAbort = () => {
    cancel();
    reject(new AbortError(signal.reason));
  };
  signal.addEventListener('abort', onAbort);
  // Node wraps a `finally` in two more promises, and a program can count those microtasks.
  return new Promise((done, fail) => {
    const guarded = new Promise((...settle) => {
      nativeThen.apply(promise, settle);
    });
    nativeThen.call(
      guarded.finally(() => signal.removeEventListener('abort', onAbort)),
      done,
      fail,
    );
  });
}

/** @param {number} [delay] @param {unknown} [value] @param {Options} [options] */
function setTimeout(delay, value, { signal, ref = true } = {}) {
  return cancellable(delay, signal, (resolve) => {
    const timer = new Timeout('setTimeout', resolve, delay, [value], {
      referenced: ref,
    });
    return () => timer.close();
  });
}

/** @param {unknown} [value] @param {Options} [options] */
function setImmediate(value, { signal, ref = true } = {}) {
  return cancellable(undefined, signal, (resolve) => {
    const immediate = queueImmediate('setImmediate', resolve, [value]);
    if (!ref) immediate.unref();
    return () => Immediate.clear(immediate);
  });
}

/** @param {number} [delay] @param {unknown} [value] @param {Options} [options] */
async function* setInterval(delay, value, { signal, ref = true } = {}) {
  const obstacle = reasonNotToStart(delay, signal);
  if (obstacle) throw obstacle;
  let owed = 0;
  /** @type {((value?: unknown) => void) | undefined} */
  let sleeper;
  /** @param {() => unknown} [outcome] */
  const wake = (outcome) => {
    sleeper?.(outcome?.());
    sleeper = undefined;
  };
  const onInterval = () => {
    owed++;
    wake();
  };
  const interval = new Timeout('setInterval', onInterval, delay, [], {
    repeats: true,
    referenced: ref,
  });
  const onAbort = () => {
    interval.close();
    wake(() => Promise.reject(new AbortError(signal.reason)));
  };
  signal?.addEventListener('abort', onAbort);
  try {
    while (!signal?.aborted) {
      if (!owed) await new Promise((resolve) => (sleeper = resolve));
      for (; owed > 0; owed--) yield value;
    }
    throw new AbortError(signal.reason);
  } finally {
    interval.close();
    signal?.removeEventListener('abort', onAbort);
  }
}

const scheduler = partlyModelled('scheduler', {
  wait: (/** @type {number} */ delay, /** @type {Options} */ options) => setTimeout(delay, undefined, options),
  yield: () => setImmediate(),
});

export default partlyModelled('timers/promises', {
  setTimeout,
  setImmediate,
  setInterval,
  scheduler,
});
