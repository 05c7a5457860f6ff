// `AbortController` and `AbortSignal`.
import { INSPECT, refusePrinting } from '../core/refusal.js';
import { Timeout } from '../core/timers.js';
import { Event, EventTarget, defineHandler } from './event-target.js';

/** The signals of `AbortSignal.any` that abort with each signal. @type {WeakMap<AbortSignal, AbortSignal[]>} */
const followers = new WeakMap();

/** @param {AbortSignal} signal @param {unknown} [reason] */
function abort(signal, reason = new DOMException('This operation was aborted', 'AbortError')) {
  if (signal.aborted) return;
  const signals = [signal, ...(followers.get(signal) ?? []).filter((each) => !each.aborted)];
  for (const each of signals) Object.assign(each, { aborted: true, reason });
  for (const each of signals) each.dispatchEvent(new Event('abort'));
}

/** The signals that each of `AbortSignal.any` follows. @type {WeakMap<AbortSignal, AbortSignal[]>} */
const sources = new WeakMap();

export class AbortSignal extends EventTarget {
  aborted = false;
  /** @type {unknown} */
  reason = undefined;

  /** @param {unknown} [reason] */
  static abort(reason) {
    const signal = new AbortSignal();
    abort(signal, reason);
    return signal;
  }

  /** @param {number} delay */
  static timeout(delay) {
    const signal = new AbortSignal();
    const expire = () => abort(signal, new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
    new Timeout('AbortSignal.timeout', expire, delay, [], {
      referenced: false,
    });
    return signal;
  }

  /** @param {AbortSignal[]} signals */
  static any(signals) {
    const aborted = signals.find((each) => each.aborted);
    if (aborted) return AbortSignal.abort(aborted.reason);
    const signal = new AbortSignal();
    const roots = [...new Set(signals.flatMap((each) => sources.get(each) ?? each))];
    sources.set(signal, roots);
    for (const root of roots) followers.set(root, [...(followers.get(root) ?? []), signal]);
    return signal;
  }

  throwIfAborted() {
    if (this.aborted) throw this.reason;
  }

  [INSPECT]() {
    return `AbortSignal { aborted: ${this.aborted} }`;
  }
}
defineHandler(AbortSignal.prototype, 'abort');

export class AbortController {
  signal = new AbortSignal();

  /** @param {unknown} [reason] */
  abort(reason) {
    abort(this.signal, reason);
  }
}

refusePrinting('DOMException', /** @type {any} */ (DOMException).prototype);
