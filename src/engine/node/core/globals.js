// What a program finds in its global scope, and what it is refused there.
import { performance } from './clock.js';
import { console } from './console.js';
import { process } from './emitter.js';
import { hide, host, lazy, setup } from './host.js';
import { forbid, refuse, unprintable } from './refusal.js';
import { requireBuiltin } from './require.js';
import { timers } from './timers.js';

const world = /** @type {any} */ (globalThis);

Object.assign(world, timers);
for (const [name, value] of Object.entries({
  console,
  process,
  performance,
  global: world,
}))
  hide(world, name, value);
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
  'other-process': 'Worker BroadcastChannel',
  stream: 'ReadableStream WritableStream TransformStream CompressionStream DecompressionStream',
  unsupported:
    'Intl Atomics SharedArrayBuffer WebAssembly FinalizationRegistry WeakRef TextEncoder TextDecoder URLSearchParams URLPattern Blob File ' +
    'PerformanceObserver MessageEvent Temporal navigator Float16Array DisposableStack AsyncDisposableStack',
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

for (const name of ['$1', '$2', '$3', 'lastMatch']) forbid(RegExp, name, 'unsupported', `RegExp.${name}`);
// Node 22 lacks these.
forbid(Promise, 'try', 'unsupported', 'Promise.try');
forbid(RegExp, 'escape', 'unsupported', 'RegExp.escape');
forbid(Error, 'isError', 'unsupported', 'Error.isError');
forbid(Math, 'sumPrecise', 'unsupported', 'Math.sumPrecise');

/** A program that asks `typeof window` knows that it may be in Node, and gets Node's answer. */
export function allowTypeofChecks() {
  if (!setup.source.includes('typeof')) return;
  for (const name of `${REFUSED.dialog} ${REFUSED.browser}`.split(' ')) {
    if (!name.endsWith('Storage') && setup.source.includes(`typeof ${name}`)) delete world[name];
  }
}

/** Node keeps its own copies of the built-in methods, and the simulated Node would call the program's. */
export function refuseReplacedMethods() {
  if (!setup.source.includes('.prototype.')) return;
  const assignments = /\b(Array|Function|String|Object|Map|Set)\.prototype\.(\w+)\s*=[^=]/g;
  for (const { 1: owner, 2: method, index } of setup.source.matchAll(assignments)) {
    const line = setup.source.slice(0, index).split('\n').length;
    if (method in world[owner].prototype) host.refuse('unsupported', `${owner}.prototype.${method} = …`, line, 0);
  }
}
