const world = /** @type {any} */ (globalThis);

/** @type {Host} */
export const host = world.host;
delete world.host;

const { load } = host;
/** @type {Record<string, unknown>} */
const modules = {};
host.load = (name) => (modules[name] ??= load(name));

/** Stands for a printed value that no one can predict; `engine/output.rs` matches it. */
export const PLACEHOLDER = '‹…›';
/** Marks a line of a stack trace, which is not graded. */
export const FRAME = '\uE000';
/** Marks text that only V8 can word. */
export const UNKNOWN_WORDING = '\uE001';

export const APP_FOLDER = '/loopquiz-app';
export const TEMP_FOLDER = '/loopquiz-tmp';

/** @type {Setup} */
export const setup = { name: '', source: '', files: {}, delegatesAsync: false };

/**
 * Defines a property the way Node's built-ins are: writable and left out of loops.
 * @param {object} object
 * @param {PropertyKey} key
 * @param {unknown} value
 */
export function hide(object, key, value) {
  Object.defineProperty(object, key, {
    value,
    writable: true,
    configurable: true,
    enumerable: false,
  });
}

/**
 * Defines a property that is built on first use, so that a program pays only for what it touches.
 * @param {object} object
 * @param {string} key
 * @param {() => unknown} build
 */
export function lazy(object, key, build) {
  Object.defineProperty(object, key, {
    configurable: true,
    get() {
      const value = build();
      hide(object, key, value);
      return value;
    },
    set(value) {
      hide(object, key, value);
    },
  });
}
