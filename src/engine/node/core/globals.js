// What a program finds in its global scope, and what it is refused there.
import { performance } from './clock.js';
import { console } from './console.js';
import { process } from './emitter.js';
import { defineHidden, host, defineLazy, setup } from './host.js';
import { refuseProperty, refuse, refusePrinting } from './refusal.js';
import { requireBuiltin } from './require.js';
import { timers } from './timers.js';

const globals = /** @type {any} */ (globalThis);

Object.assign(globals, timers);
const CORE = { console, process, performance, global: globals };
for (const [name, value] of Object.entries(CORE)) defineHidden(globals, name, value);
defineHidden(globals, Symbol.toStringTag, 'global');
refusePrinting('globalThis', globals);
delete globals.InternalError;

/** The globals that each file of `lib/` defines. A file loads when one of them is first used. */
const LIBRARIES = {
  buffer: 'Buffer',
  abort: 'AbortController AbortSignal',
  'event-target': 'EventTarget Event CustomEvent',
  channel: 'MessageChannel MessagePort',
  clone: 'structuredClone',
  url: 'URL',
};
for (const [file, names] of Object.entries(LIBRARIES)) {
  for (const name of names.split(' ')) defineLazy(globals, name, () => host.load(`lib/${file}`)[name]);
}
defineLazy(globals, 'crypto', () => requireBuiltin('crypto').webcrypto);

/** The globals that are refused, by cause. */
const REFUSED = {
  dialog: 'alert prompt confirm',
  browser:
    'window document self location history localStorage sessionStorage requestAnimationFrame cancelAnimationFrame ' +
    'requestIdleCallback MutationObserver IntersectionObserver ResizeObserver addEventListener postMessage scheduler',
  network: 'fetch XMLHttpRequest WebSocket EventSource Request Response Headers FormData',
  'other-process': 'Worker BroadcastChannel',
  stream: 'ReadableStream WritableStream TransformStream CompressionStream DecompressionStream',
  unsupported:
    'Intl Atomics SharedArrayBuffer WebAssembly FinalizationRegistry WeakRef TextEncoder TextDecoder ' +
    'URLSearchParams URLPattern Blob File PerformanceObserver MessageEvent Temporal navigator Float16Array ' +
    'DisposableStack AsyncDisposableStack',
};
for (const [cause, names] of Object.entries(REFUSED)) {
  for (const name of names.split(' ')) refuseProperty(globals, name, cause);
}

defineHidden(Math, 'random', () => refuse('random', 'Math.random'));
// QuickJS takes another number of microtasks than V8 here.
refuseProperty(Array, 'fromAsync', 'unsupported', 'Array.fromAsync');
// QuickJS has no locales.
refuseProperty(Number.prototype, 'toLocaleString', 'unsupported', 'toLocaleString');
refuseProperty(BigInt.prototype, 'toLocaleString', 'unsupported', 'toLocaleString');
refuseProperty(String.prototype, 'localeCompare', 'unsupported', 'localeCompare');

for (const name of ['$1', '$2', '$3', 'lastMatch']) refuseProperty(RegExp, name, 'unsupported', `RegExp.${name}`);
// Node 22 lacks these.
refuseProperty(Promise, 'try', 'unsupported', 'Promise.try');
refuseProperty(RegExp, 'escape', 'unsupported', 'RegExp.escape');
refuseProperty(Error, 'isError', 'unsupported', 'Error.isError');
refuseProperty(Math, 'sumPrecise', 'unsupported', 'Math.sumPrecise');

/** Gives Node's answer to `typeof window` and the like. A program that asks knows that it may be in Node. */
export function allowTypeofChecks() {
  if (!setup.source.includes('typeof')) return;
  for (const name of `${REFUSED.dialog} ${REFUSED.browser}`.split(' ')) {
    if (!name.endsWith('Storage') && setup.source.includes(`typeof ${name}`)) delete globals[name];
  }
}

/** Refuses a program that replaces a built-in method. Unlike Node, this code would call the replacement. */
export function refuseReplacedMethods() {
  if (!setup.source.includes('.prototype.')) return;
  const assignments = /\b(Array|Function|String|Object|Map|Set)\.prototype\.(\w+)\s*=[^=]/g;
  for (const { 1: owner, 2: method, index } of setup.source.matchAll(assignments)) {
    const line = setup.source.slice(0, index).split('\n').length;
    if (method in globals[owner].prototype) host.refuse('unsupported', `${owner}.prototype.${method} = …`, line, 0);
  }
}
