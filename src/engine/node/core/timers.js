// The script's half of timers and immediates. Their lists and the clock are in `event_loop/`.
import { requireFunction } from './errors.js';
import { host } from './host.js';
import { refuse, refusePrinting } from './refusal.js';
import { callerLine } from './stack.js';
import { callbacks, schedule } from './tasks.js';

const LONGEST_DELAY = 2 ** 31 - 1;

/** The timers that were turned into numbers, which `clearTimeout` also takes. @type {Map<string, Timeout>} */
const timersByNumber = new Map();

export class Timeout {
  #id;
  #duration;
  #repeats;
  #referenced;
  #armed = true;
  #cleared = false;
  _destroyed = false;

  /**
   * @param {string} api
   * @param {Function} callback
   * @param {any} delay
   * @param {unknown[]} args
   * @param {{repeats?: boolean, referenced?: boolean}} [options]
   */
  constructor(api, callback, delay, args, { repeats = false, referenced = true } = {}) {
    // As in Node, this throws for a BigInt, which `Number` would not.
    const wanted = delay * 1;
    this._idleTimeout = wanted >= 1 && wanted <= LONGEST_DELAY ? wanted : 1;
    this.#duration = Math.trunc(this._idleTimeout);
    this.#repeats = repeats;
    this._repeat = repeats ? this._idleTimeout : null;
    this.#referenced = referenced;
    this.#id = schedule(api);
    callbacks.set(this.#id, () => this.#fire(callback, args));
    host.setTimer(this.#id, this.#duration, repeats, referenced);
  }

  /** @param {Function} callback @param {unknown[]} args */
  #fire(callback, args) {
    this.#armed = false;
    try {
      callback.apply(this, args);
    } finally {
      if (this.#repeats && !this.#cleared) host.repeatTimer(this.#id, this.#duration, this.#referenced);
      else if (!this.#armed) this._destroyed = true;
    }
  }

  refresh() {
    if (this.#cleared) return this;
    this.#armed = true;
    this._destroyed = false;
    host.setTimer(this.#id, this.#duration, this.#repeats, this.#referenced);
    return this;
  }

  close() {
    if (!this._destroyed) host.clearTimer(this.#id, this.#duration, this.#referenced, callerLine());
    this.#cleared = true;
    this._destroyed = true;
    return this;
  }

  ref() {
    this.#referenced = true;
    host.reference(this.#id, true);
    return this;
  }

  unref() {
    this.#referenced = false;
    host.reference(this.#id, false);
    return this;
  }

  hasRef() {
    return this.#referenced;
  }

  [Symbol.toPrimitive]() {
    // Node numbers timers together with its own hidden resources.
    const number = this.#id + 1 + host.varying(callerLine());
    timersByNumber.set(String(number), this);
    return number;
  }
}

export class Immediate {
  #id;
  #referenced = true;
  _destroyed = false;

  /** @param {string} api @param {Function} callback @param {unknown[]} args */
  constructor(api, callback, args) {
    const id = schedule(api);
    this.#id = id;
    callbacks.set(id, () => {
      callbacks.delete(id);
      this._destroyed = true;
      this.#referenced = false;
      callback.apply(this, args);
    });
    host.setImmediate(id);
  }

  /** @param {Immediate} immediate */
  static clear(immediate) {
    if (immediate._destroyed) return;
    immediate._destroyed = true;
    immediate.#referenced = false;
    callbacks.delete(immediate.#id);
    host.clearImmediate(immediate.#id, callerLine());
  }

  ref() {
    if (this._destroyed) return this;
    this.#referenced = true;
    host.reference(this.#id, true);
    return this;
  }

  unref() {
    this.#referenced = false;
    host.reference(this.#id, false);
    return this;
  }

  hasRef() {
    return this.#referenced;
  }
}

refusePrinting('Timeout', Timeout.prototype);
refusePrinting('Immediate', Immediate.prototype);

/** @param {string} api @param {Function} callback @param {unknown[]} args */
export const queueImmediate = (api, callback, args) => new Immediate(api, callback, args);

/** @param {unknown} timer */
function clearTimeout(timer) {
  if (timer instanceof Timeout) timer.close();
  else if (typeof timer === 'number' || typeof timer === 'string') {
    const known = timersByNumber.get(String(timer));
    if (known && !known._destroyed) known.close();
  }
}

/** Set while 'uncaughtException' listeners deal with an immediate that threw. */
export const checkPhase = { recovering: false };

export const timers = {
  /** @param {Function} callback @param {unknown} delay @param {unknown[]} args */
  setTimeout(callback, delay, ...args) {
    requireFunction(callback);
    return new Timeout('setTimeout', callback, delay, args);
  },
  /** @param {Function} callback @param {unknown} delay @param {unknown[]} args */
  setInterval(callback, delay, ...args) {
    requireFunction(callback);
    return new Timeout('setInterval', callback, delay, args, { repeats: true });
  },
  /** @param {Function} callback @param {unknown[]} args */
  setImmediate(callback, ...args) {
    requireFunction(callback);
    return queueImmediate('setImmediate', callback, args);
  },
  clearTimeout,
  clearInterval: (/** @type {unknown} */ timer) => clearTimeout(timer),
  /** @param {unknown} immediate */
  clearImmediate(immediate) {
    // Both corrupt Node's own counters.
    if (immediate instanceof Timeout) refuse('unsupported', 'clearImmediate(Timeout)');
    if (checkPhase.recovering) refuse('unsupported', "clearImmediate in 'uncaughtException'");
    if (immediate instanceof Immediate) Immediate.clear(immediate);
  },
};

for (const name of /** @type {const} */ (['setTimeout', 'setImmediate'])) {
  Object.defineProperty(timers[name], Symbol.for('nodejs.util.promisify.custom'), {
    get: () => host.load('lib/timers-promises').default[name],
  });
}
