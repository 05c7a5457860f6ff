// Node's `EventEmitter`. It is in the core because `process` is one.
import { codedError, requireFunction } from './errors.js';
import { defineHidden, host } from './host.js';
import { refuse, refusePrinting } from './refusal.js';

/** @typedef {Function & {listener?: Function}} Listener */
/** @typedef {string | symbol} EventName */

// The listeners of each emitter. They are kept outside the object,
// so that old-style subclasses need not call the constructor.
/** @type {WeakMap<object, Map<EventName, Listener[]>>} */
const tables = new WeakMap();

/** @param {object} emitter @returns {Map<EventName, Listener[]>} */
function tableOf(emitter) {
  const table = tables.get(emitter) ?? new Map();
  tables.set(emitter, table);
  return table;
}

/** @param {object} emitter @param {EventName} name @returns {Listener[]} */
const listenersOf = (emitter, name) => tables.get(emitter)?.get(name) ?? [];

/**
 * @param {any} emitter
 * @param {EventName} name
 * @param {Listener} listener
 * @param {boolean} first
 */
function add(emitter, name, listener, first) {
  requireFunction(listener, 'listener');
  if (listenersOf(emitter, 'newListener').length) emitter.emit('newListener', name, listener.listener ?? listener);
  const others = listenersOf(emitter, name);
  tableOf(emitter).set(name, first ? [listener, ...others] : [...others, listener]);
  return emitter;
}

/** @param {any} emitter @param {EventName} name @param {Listener} listener @returns {Listener} */
function oneShot(emitter, name, listener) {
  requireFunction(listener, 'listener');
  let fired = false;
  /** @param {unknown[]} args */
  const wrapper = (...args) => {
    if (fired) return undefined;
    fired = true;
    emitter.removeListener(name, wrapper);
    return listener.apply(emitter, args);
  };
  return Object.assign(wrapper, { listener });
}

/** @param {unknown} value */
function unhandledError(value) {
  if (value instanceof Error) return value;
  const message = `Unhandled error. (${host.load('lib/inspect').inspect(value)})`;
  return Object.assign(codedError(Error, 'ERR_UNHANDLED_ERROR', message), {
    context: value,
  });
}

/** @type {any} Not a class, since programs also inherit from it with `EventEmitter.call(this)`. */
export const EventEmitter = function EventEmitter(/** @type {any} */ options) {
  if (options?.captureRejections) refuse('unsupported', 'captureRejections');
};

const methods = {
  /** @param {EventName} name @param {Listener} listener */
  on(name, listener) {
    return add(this, name, listener, false);
  },
  /** @param {EventName} name @param {Listener} listener */
  prependListener(name, listener) {
    return add(this, name, listener, true);
  },
  /** @param {EventName} name @param {Listener} listener */
  once(name, listener) {
    return this.on(name, oneShot(this, name, listener));
  },
  /** @param {EventName} name @param {Listener} listener */
  prependOnceListener(name, listener) {
    return this.prependListener(name, oneShot(this, name, listener));
  },
  /** @param {EventName} name @param {Listener} listener */
  removeListener(name, listener) {
    requireFunction(listener, 'listener');
    const listeners = listenersOf(this, name);
    const index = listeners.findLastIndex((each) => each === listener || each.listener === listener);
    if (index < 0) return this;
    if (listeners.length > 1) tableOf(this).set(name, listeners.toSpliced(index, 1));
    else tableOf(this).delete(name);
    if (listenersOf(this, 'removeListener').length) this.emit('removeListener', name, listener.listener ?? listener);
    return this;
  },
  /** @param {EventName} [name] */
  removeAllListeners(name) {
    const others = this.eventNames().filter((each) => each !== 'removeListener');
    for (const each of name === undefined ? [...others, 'removeListener'] : [name]) {
      for (const listener of listenersOf(this, each).toReversed()) this.removeListener(each, listener);
    }
    return this;
  },
  /** @param {EventName} name @param {unknown[]} args @returns {boolean} */
  emit(name, ...args) {
    const listeners = listenersOf(this, name);
    if (name === 'error' && !listeners.length) throw unhandledError(args[0]);
    for (const listener of listeners) listener.apply(this, args);
    return listeners.length > 0;
  },
  /** @param {EventName} name @returns {Function[]} */
  listeners(name) {
    return listenersOf(this, name).map((each) => each.listener ?? each);
  },
  /** @param {EventName} name @returns {Function[]} */
  rawListeners(name) {
    return [...listenersOf(this, name)];
  },
  /** @param {EventName} name @param {Function} [listener] @returns {number} */
  listenerCount(name, listener) {
    return this.listeners(name).filter((each) => !listener || each === listener).length;
  },
  /** @returns {EventName[]} */
  eventNames() {
    return [...tableOf(this).keys()];
  },
  /** @param {number} limit */
  setMaxListeners(limit) {
    defineHidden(this, '_maxListeners', limit);
    return this;
  },
  /** @returns {number} */
  getMaxListeners() {
    return /** @type {any} */ (this)._maxListeners ?? EventEmitter.defaultMaxListeners;
  },
};

Object.assign(EventEmitter.prototype, methods, {
  addListener: methods.on,
  off: methods.removeListener,
});
EventEmitter.defaultMaxListeners = 10;
refusePrinting('EventEmitter', EventEmitter.prototype);

/** The `process` object; `core/process.js` fills it in. @type {any} */
export const process = new EventEmitter();
