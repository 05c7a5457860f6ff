// `MessageChannel`. When messages arrive and ports close is decided in `event_loop/handles.rs`.
import { host } from '../core/host.js';
import { refuseProperty, partlyModelled, refuse } from '../core/refusal.js';
import { schedule } from '../core/tasks.js';
import { structuredClone } from './clone.js';
import { ADD, COUNT_CHANGED, DISPATCH, Event, EventTarget, defineHandler } from './event-target.js';

/** In the order of `PortAction` in `script/effect.rs`. */
const Action = {
  OPEN: 0,
  POST: 1,
  START: 2,
  STOP: 3,
  REF: 4,
  UNREF: 5,
  CLOSE: 6,
};

/**
 * Every port ever made. The two ends of a channel are neighbours, so `index ^ 1` is the other end.
 * @type {{port: MessagePort, inbox: {id: number, data: unknown}[], closeId: number}[]}
 */
const ends = [];

export class MessagePort extends EventTarget {
  #index = ends.length;
  #listening = false;
  #referenced = false;

  constructor() {
    super();
    ends.push({ port: this, inbox: [], closeId: 0 });
    host.port(this.#index, Action.OPEN);
  }

  /** @param {unknown} value @param {any} [transfer] */
  postMessage(value, transfer) {
    if (transfer?.length || transfer?.transfer) refuse('unsupported', 'postMessage(value, transfer)');
    const data = structuredClone(value);
    if (ends[this.#index].closeId) return;
    ends[this.#index ^ 1].inbox.push({ id: schedule('postMessage'), data });
    host.port(this.#index, Action.POST);
  }

  start() {
    host.port(this.#index, Action.START);
  }

  /** @param {Function} [callback] */
  close(callback) {
    if (typeof callback === 'function') this.once('close', callback);
    ends[this.#index].closeId ||= schedule('port.close');
    host.port(this.#index, Action.CLOSE);
  }

  ref() {
    this.#referenced = true;
    host.port(this.#index, Action.REF);
  }

  unref() {
    this.#referenced = false;
    host.port(this.#index, Action.UNREF);
  }

  hasRef() {
    return this.#referenced;
  }

  /**
   * Keeps the process alive for as long as the port has a 'message' listener.
   * @param {string} type
   * @param {number} count
   */
  [COUNT_CHANGED](type, count) {
    const listening = count > 0;
    if (type !== 'message' || listening === this.#listening) return;
    this.#listening = listening;
    if (count) this.ref();
    else this.unref();
    host.port(this.#index, count ? Action.START : Action.STOP);
  }

  /** @param {string} type @param {Function} listener */
  on(type, listener) {
    this[ADD](type, { listener, once: false, wantsEvent: false });
    return this;
  }

  /** @param {string} type @param {Function} listener */
  once(type, listener) {
    this[ADD](type, { listener, once: true, wantsEvent: false });
    return this;
  }

  /** @param {string} type @param {Function} listener */
  off(type, listener) {
    this.removeEventListener(type, listener);
    return this;
  }
}
Object.assign(MessagePort.prototype, {
  addListener: MessagePort.prototype.on,
  removeListener: MessagePort.prototype.off,
});
defineHandler(MessagePort.prototype, 'message');
for (const name of ['emit', 'removeAllListeners', 'listenerCount'])
  refuseProperty(MessagePort.prototype, name, 'unsupported', `port.${name}`);

export class MessageChannel {
  port1 = new MessagePort();
  port2 = new MessagePort();
}

/** @param {number} index */
export function deliver(index) {
  const { port, inbox } = ends[index];
  const [{ id, data }] = inbox.splice(0, 1);
  host.runs(id);
  port[DISPATCH](Object.assign(new Event('message'), { data }), data);
}

/** @param {number} index */
export function announceClose(index) {
  host.runs(ends[index].closeId || ends[index ^ 1].closeId);
  const event = new Event('close');
  ends[index].port[DISPATCH](event, event);
}

export default partlyModelled(
  'worker_threads',
  { MessageChannel, MessagePort, isMainThread: true },
  { Worker: 'other-process' },
);
