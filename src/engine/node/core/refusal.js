import { hide, host } from './host.js';
import { callerLine } from './stack.js';

export const INSPECT = Symbol.for('nodejs.util.inspect.custom');

/** Imports are hoisted to the first line; this is where the current one was written. */
export const importing = { line: 0 };

/**
 * @param {string} cause One of `engine/refusal.rs`.
 * @param {string} subject
 * @returns {never}
 */
export function refuse(cause, subject) {
  return host.refuse(cause, subject, importing.line || callerLine(), 0);
}

// Promises, JSON and transpiled code look for these on any object.
const HARMLESS = new Set(['then', 'toJSON', '__esModule', 'default']);

/**
 * Makes an object refuse every member that it lacks, and refuse to be printed.
 * @template {object} T
 * @param {string} name
 * @param {T} object
 * @param {Record<string, string>} [causes] A cause other than "unsupported", by member.
 * @returns {T}
 */
export function partial(name, object, causes = {}) {
  const guard = new Proxy(Object.create(Object.getPrototypeOf(object)), {
    get(target, key, receiver) {
      if (typeof key === 'symbol' || key in target || HARMLESS.has(key)) return Reflect.get(target, key, receiver);
      return refuse(causes[key] ?? 'unsupported', `${name}.${key}`);
    },
  });
  unprintable(name, object);
  return Object.setPrototypeOf(object, guard);
}

/**
 * Node prints the internals of such objects, and they change between releases.
 * @param {string} name
 * @param {object} object
 */
export function unprintable(name, object) {
  hide(object, INSPECT, () => refuse('unprintable', name));
}

/**
 * @param {object} object
 * @param {string} key
 * @param {string} cause
 * @param {string} [subject]
 */
export function forbid(object, key, cause, subject = key) {
  Object.defineProperty(object, key, {
    configurable: true,
    get: () => refuse(cause, subject),
    /** @param {unknown} value */
    set(value) {
      hide(this, key, value);
    },
  });
}
