// The built-in modules that a program can require or import, and those that it is refused.
import { performance } from './clock.js';
import { console } from './console.js';
import { process } from './emitter.js';
import { host } from './host.js';
import { partlyModelled, refuse } from './refusal.js';
import { timers } from './timers.js';

/** @param {string} file @returns {() => any} */
const library = (file) => () => host.load(`lib/${file}`).default;

/** How to load each supported module. @type {Record<string, () => any>} */
const BUILTINS = {
  buffer: library('buffer'),
  console: () => console,
  crypto: library('crypto'),
  dns: library('dns'),
  'dns/promises': () => requireBuiltin('dns').promises,
  events: library('events'),
  fs: library('fs'),
  'fs/promises': () => requireBuiltin('fs').promises,
  net: library('net'),
  os: library('os'),
  path: library('path'),
  perf_hooks: () => partlyModelled('perf_hooks', { performance }),
  process: () => process,
  timers: () =>
    partlyModelled('timers', {
      ...timers,
      get promises() {
        return requireBuiltin('timers/promises');
      },
    }),
  'timers/promises': library('timers-promises'),
  url: library('url'),
  util: library('util'),
  worker_threads: library('channel'),
};

/** The modules whose first load is a slow step. */
const SLOW_TO_LOAD = ['crypto', 'net', 'dns'];

/** The modules that are refused, by cause. @type {Record<string, string>} */
const REFUSED = {
  network: 'http https http2 tls dgram',
  stream: 'stream stream/promises stream/web stream/consumers zlib readline readline/promises',
  'other-process': 'child_process cluster',
  unsupported:
    'assert assert/strict async_hooks diagnostics_channel domain module querystring string_decoder test tty v8 vm',
};

/** @type {Map<string, any>} */
const loaded = new Map();

/** @param {string} name @returns {string} The cause, or an empty string for a supported module. */
function whyRefused(name) {
  const bare = name.replace(/^node:/, '');
  if (Object.hasOwn(BUILTINS, bare)) return '';
  return Object.keys(REFUSED).find((cause) => REFUSED[cause].split(' ').includes(bare)) ?? 'other-module';
}

/** @param {string} name @returns {any} */
export function requireBuiltin(name) {
  const cause = whyRefused(name);
  if (cause) refuse(cause, name);
  const bare = name.replace(/^node:/, '');
  if (!loaded.has(bare)) {
    if (SLOW_TO_LOAD.includes(bare)) host.slowLoad();
    loaded.set(bare, BUILTINS[bare]());
  }
  return loaded.get(bare);
}
