// What a program finds in its global scope, and what it is refused there.
import { performance } from './clock.js';
import { console } from './console.js';
import { process } from './emitter.js';
import { hide, host, lazy } from './host.js';
import { forbid, refuse, unprintable } from './refusal.js';
import { requireBuiltin } from './require.js';
import { timers } from './timers.js';

const world = /** @type {any} */ (globalThis);

Object.assign(world, timers);
for (const [name, value] of Object.entries({ console, process, performance, global: world })) hide(world, name, value);
hide(world, Symbol.toStringTag, 'global');
unprintable('globalThis', world);
delete world.InternalError;

const LIBRARIES = {
  buffer: 'Buffer',
  abort: 'AbortController AbortSignal',
  'event-target': 'EventTarget Event CustomEvent',
  channel: 'MessageChannel MessagePort',
  clone: 'structuredClone',
  url: 'URL',
};
for (const [file, names] of Object.entries(LIBRARIES)) {
  for (const name of names.split(' ')) lazy(world, name, () => host.load(`lib/${file}`)[name]);
}
lazy(world, 'crypto', () => requireBuiltin('crypto').webcrypto);

const REFUSED = {
  dialog: 'alert prompt confirm',
  browser:
    'window document self location history localStorage sessionStorage requestAnimationFrame cancelAnimationFrame ' +
    'requestIdleCallback MutationObserver IntersectionObserver ResizeObserver addEventListener postMessage scheduler',
  network: 'fetch XMLHttpRequest WebSocket EventSource Request Response Headers FormData',
  'other-process': 'Worker SharedArrayBuffer Atomics BroadcastChannel',
  stream: 'ReadableStream WritableStream TransformStream CompressionStream DecompressionStream',
  unsupported:
    'Intl WebAssembly FinalizationRegistry WeakRef TextEncoder TextDecoder URLSearchParams URLPattern Blob File ' +
    'PerformanceObserver MessageEvent Temporal navigator',
};
for (const [cause, names] of Object.entries(REFUSED)) {
  for (const name of names.split(' ')) forbid(world, name, cause);
}

hide(Math, 'random', () => refuse('random', 'Math.random'));
// QuickJS takes another number of microtasks than V8 here.
forbid(Array, 'fromAsync', 'unsupported', 'Array.fromAsync');
// QuickJS has no locales.
forbid(Number.prototype, 'toLocaleString', 'unsupported', 'toLocaleString');
forbid(BigInt.prototype, 'toLocaleString', 'unsupported', 'toLocaleString');
forbid(String.prototype, 'localeCompare', 'unsupported', 'localeCompare');

/** QuickJS and V8 take different numbers of microtasks to leave a generator in the middle of `yield*`. */
export function forbidLeavingAsyncGenerators() {
  const prototype = Object.getPrototypeOf(async function* () {}).prototype;
  for (const name of ['return', 'throw']) hide(prototype, name, () => refuse('unsupported', `yield* with ${name}()`));
}
