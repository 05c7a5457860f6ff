// The ways to refuse a program that reaches for something which is not modelled.
import { defineHidden, host } from './host.js';
import { callerLine } from './stack.js';

export const INSPECT = Symbol.for('nodejs.util.inspect.custom');

/** The line of the import that is running, or 0. Imports are hoisted, so the stack does not show it. */
export const importing = { line: 0 };

/**
 * Ends the run with a refusal at the current line. The program cannot catch it.
 * @param {string} cause A `Cause` of `engine/refusal.rs`.
 * @param {string} subject
 * @returns {never}
 */
export function refuse(cause, subject) {
  return host.refuse(cause, subject, importing.line || callerLine(), 0);
}

/** Members that may be missing. Promises, JSON and transpiled code look for them on any object. */
const HARMLESS = new Set(['then', 'toJSON', '__esModule', 'default']);

/**
 * Makes an object refuse every member that it lacks, and refuse to be printed.
 * @template {object} T
 * @param {string} name
 * @param {T} object
 * @param {Record<string, string>} [causes] A cause other than "unsupported", by member.
 * @returns {T}
 */
export function partlyModelled(name, object, causes = {}) {
  const guard = new Proxy(Object.create(Object.getPrototypeOf(object)), {
    get(target, key, receiver) {
      if (typeof key === 'symbol' || key in target || HARMLESS.has(key)) return Reflect.get(target, key, receiver);
      return refuse(causes[key] ?? 'unsupported', `${name}.${key}`);
    },
  });
  refusePrinting(name, object);
  return Object.setPrototypeOf(object, guard);
}

/**
 * Makes an object refuse to be printed. Node prints its internals, which change between releases.
 * @param {string} name
 * @param {object} object
 */
export function refusePrinting(name, object) {
  defineHidden(object, INSPECT, () => refuse('unprintable', name));
}

/**
 * Makes a property refuse to be read, unless the program has set it.
 * @param {object} object
 * @param {string} key
 * @param {string} cause
 * @param {string} [subject]
 */
export function refuseProperty(object, key, cause, subject = key) {
  Object.defineProperty(object, key, {
    configurable: true,
    get: () => refuse(cause, subject),
    /** @param {unknown} value */
    set(value) {
      defineHidden(this, key, value);
    },
  });
}
