// `Event` and `EventTarget`.
import { nativeThen, queueTick } from '../core/queues.js';
import { refusePrinting } from '../core/refusal.js';

/** @typedef {{listener: any, once: boolean, wantsEvent: boolean, removed?: boolean}} Entry */

/** @type {WeakSet<Event>} */
const stopped = new WeakSet();

export class Event {
  /** @type {EventTarget | null} */
  target = null;
  /** @type {EventTarget | null} */
  currentTarget = null;
  defaultPrevented = false;

  /** @param {string} type @param {{cancelable?: boolean, bubbles?: boolean}} [options] */
  constructor(type, { cancelable = false, bubbles = false } = {}) {
    this.type = String(type);
    this.cancelable = cancelable;
    this.bubbles = bubbles;
  }

  preventDefault() {
    this.defaultPrevented = this.cancelable;
  }

  stopPropagation() {}

  stopImmediatePropagation() {
    stopped.add(this);
  }
}

export class CustomEvent extends Event {
  /** @param {string} type @param {any} [options] */
  constructor(type, options) {
    super(type, options);
    this.detail = options?.detail ?? null;
  }
}

/** Rethrows a listener's error from a tick, as Node does, not at the dispatcher. @param {unknown} error */
function throwLater(error) {
  queueTick('internal', () => {
    throw error;
  });
}

export const ADD = Symbol('add');
export const DISPATCH = Symbol('dispatch');
/** Called with the event's type and its number of listeners, whenever that changes. */
export const COUNT_CHANGED = Symbol('count changed');

export class EventTarget {
  /** @type {Map<string, Entry[]>} */
  #entries = new Map();

  /** @param {string} type @param {Entry[]} entries */
  #store(type, entries) {
    this.#entries.set(type, entries);
    /** @type {any} */ (this)[COUNT_CHANGED]?.(type, entries.length);
  }

  /** @param {string} type @param {Entry} entry */
  [ADD](type, entry) {
    const entries = this.#entries.get(type) ?? [];
    if (entry.listener && !entries.some(({ listener }) => listener === entry.listener))
      this.#store(type, [...entries, entry]);
  }

  /** @param {string} type @param {unknown} listener @param {any} [options] */
  addEventListener(type, listener, options) {
    if (options?.signal?.aborted) return;
    options?.signal?.addEventListener('abort', () => this.removeEventListener(type, listener));
    this[ADD](type, {
      listener,
      once: Boolean(options?.once),
      wantsEvent: true,
    });
  }

  /** @param {string} type @param {unknown} listener */
  removeEventListener(type, listener) {
    const entries = this.#entries.get(type) ?? [];
    const entry = entries.find((each) => each.listener === listener);
    if (!entry) return;
    entry.removed = true;
    this.#store(
      type,
      entries.filter((each) => each !== entry),
    );
  }

  /** @param {Event} event @param {unknown} [value] What listeners in Node's style get instead of the event. */
  [DISPATCH](event, value) {
    event.currentTarget = this;
    event.target = this;
    for (const { listener, once, wantsEvent, removed } of this.#entries.get(event.type) ?? []) {
      if (removed || stopped.has(event)) continue;
      if (once) this.removeEventListener(event.type, listener);
      try {
        const argument = wantsEvent ? event : value;
        const result = typeof listener === 'function' ? listener.call(this, argument) : listener.handleEvent(argument);
        if (result instanceof Promise) nativeThen.call(result, undefined, throwLater);
      } catch (error) {
        throwLater(error);
      }
    }
    event.currentTarget = null;
  }

  /** @param {Event} event */
  dispatchEvent(event) {
    this[DISPATCH](event, event);
    return !event.defaultPrevented;
  }
}

/**
 * Defines a property such as `onabort`. It keeps its place among the listeners when it is reassigned.
 * @param {EventTarget} prototype
 * @param {string} type
 */
export function defineHandler(prototype, type) {
  /** @type {WeakMap<object, {handler: any, call: Function}>} */
  const slots = new WeakMap();
  Object.defineProperty(prototype, `on${type}`, {
    get() {
      return slots.get(this)?.handler ?? null;
    },
    set(handler) {
      const slot = slots.get(this) ?? {
        handler,
        call: (/** @type {Event} */ event) => slot.handler.call(this, event),
      };
      slot.handler = handler;
      slots.set(this, slot);
      if (typeof handler === 'function') this.addEventListener(type, slot.call);
      else this.removeEventListener(type, slot.call);
    },
  });
}

refusePrinting('Event', Event.prototype);
refusePrinting('EventTarget', EventTarget.prototype);
