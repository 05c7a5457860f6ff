// The `events` module: `EventEmitter` with `once` and `on`.
import { EventEmitter } from '../core/emitter.js';
import { AbortError } from '../core/errors.js';
import { refuseProperty, refuse } from '../core/refusal.js';

/**
 * Listens on an emitter or an event target.
 * @param {any} source
 * @param {string} name
 * @param {(...args: any[]) => void} listener
 * @returns {() => void} Stops listening.
 */
function listen(source, name, listener) {
  const isEmitter = typeof source.on === 'function';
  source[isEmitter ? 'on' : 'addEventListener'](name, listener);
  return () => source[isEmitter ? 'removeListener' : 'removeEventListener'](name, listener);
}

/**
 * @param {any} source
 * @param {string} name
 * @param {any} signal
 * @param {(args: unknown[]) => void} onEvent
 * @param {(error: unknown) => void} onFailure
 * @returns {() => void} Stops listening.
 */
function subscribe(source, name, signal, onEvent, onFailure) {
  if (signal?.aborted) throw new AbortError(signal.reason);
  const stops = [listen(source, name, (...args) => onEvent(args))];
  if (name !== 'error' && typeof source.on === 'function') stops.push(listen(source, 'error', onFailure));
  if (signal) stops.push(listen(signal, 'abort', () => onFailure(new AbortError(signal.reason))));
  return () => stops.forEach((stop) => stop());
}

/** @param {any} source @param {string} name @param {{signal?: any}} [options] */
async function once(source, name, { signal } = {}) {
  const { promise, resolve, reject } = Promise.withResolvers();
  /** @param {(value: any) => void} settle @returns {(value: unknown) => void} */
  const stopping = (settle) => (value) => {
    stop();
    settle(value);
  };
  const stop = subscribe(source, name, signal, stopping(resolve), stopping(reject));
  return promise;
}

/** @param {any} source @param {string} name @param {{signal?: any}} [options] */
function on(source, name, { signal, ...rest } = {}) {
  if (Object.keys(rest).length) refuse('unsupported', `events.on({ ${Object.keys(rest)} })`);
  const END = { value: undefined, done: true };
  /** @type {unknown[][]} */
  const unread = [];
  /** @type {PromiseWithResolvers<unknown>[]} */
  const readers = [];
  /** @type {unknown[]} */
  const failures = [];
  let finished = false;

  function finish() {
    stop();
    finished = true;
    for (const reader of readers.splice(0)) reader.resolve({ ...END });
    return Promise.resolve({ ...END });
  }
  /** @param {unknown} error */
  function fail(error) {
    if (readers.length) readers.shift()?.reject(error);
    else failures.push(error);
    finish();
  }
  /** @param {unknown[]} value */
  function receive(value) {
    if (readers.length) readers.shift()?.resolve({ value, done: false });
    else unread.push(value);
  }
  const stop = subscribe(source, name, signal, receive, fail);

  return {
    next() {
      if (unread.length) return Promise.resolve({ value: unread.shift(), done: false });
      if (failures.length) return Promise.reject(failures.pop());
      if (finished) return finish();
      const reader = Promise.withResolvers();
      readers.push(reader);
      return reader.promise;
    },
    return: finish,
    throw: fail,
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

Object.assign(EventEmitter, { EventEmitter, once, on, default: EventEmitter });
const OTHERS =
  'errorMonitor captureRejectionSymbol getEventListeners getMaxListeners setMaxListeners listenerCount ' +
  'addAbortListener EventEmitterAsyncResource';
for (const name of OTHERS.split(' ')) refuseProperty(EventEmitter, name, 'unsupported', `events.${name}`);
Object.defineProperty(EventEmitter, 'captureRejections', {
  get: () => false,
  set(_) {
    refuse('unsupported', 'captureRejections');
  },
});

export default EventEmitter;
