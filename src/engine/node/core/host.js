// The link to Rust, the constants that both sides share, and two ways to define a property.

const globals = /** @type {any} */ (globalThis);

/** @type {Host} */
export const host = globals.host;
delete globals.host;

// Each module is loaded once.
const { load } = host;
/** @type {Record<string, unknown>} */
const modules = {};
host.load = (name) => (modules[name] ??= load(name));

/** Stands for a printed value that no one can predict; `engine/output.rs` matches it. */
export const PLACEHOLDER = '‹…›';
/** Marks a line of a stack trace, which is not graded. */
export const STACK_FRAME = '\uE000';
/** Marks text that only V8 can word. */
export const UNKNOWN_WORDING = '\uE001';

// The folders of the program and of `os.tmpdir()`. Both print as the placeholder.
export const APP_FOLDER = '/loopquiz-app';
export const TEMP_FOLDER = '/loopquiz-tmp';

/** What Rust says about the program; `start` in `main.js` fills it in. @type {Setup} */
export const setup = { name: '', source: '', files: {}, delegatesAsync: false };

/**
 * Defines a property the way Node's built-ins are: writable and left out of loops.
 * @param {object} object
 * @param {PropertyKey} key
 * @param {unknown} value
 */
export function defineHidden(object, key, value) {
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
export function defineLazy(object, key, build) {
  Object.defineProperty(object, key, {
    configurable: true,
    get() {
      const value = build();
      defineHidden(object, key, value);
      return value;
    },
    set(value) {
      defineHidden(object, key, value);
    },
  });
}
