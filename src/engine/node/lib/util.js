// The `util` module.
import { codedError, requireFunction } from '../core/errors.js';
import { defineHidden, host, defineLazy } from '../core/host.js';
import { queueTick } from '../core/queues.js';
import { partlyModelled } from '../core/refusal.js';

const CUSTOM = Symbol.for('nodejs.util.promisify.custom');

/** @param {any} original @returns {Function} */
function promisify(original) {
  requireFunction(original, 'original');
  if (original[CUSTOM]) return original[CUSTOM];
  /** @this {unknown} @param {unknown[]} args */
  function promised(...args) {
    return new Promise((resolve, reject) => {
      original.call(this, ...args, (/** @type {unknown} */ error, /** @type {unknown} */ value) =>
        error ? reject(error) : resolve(value),
      );
    });
  }
  defineHidden(promised, 'name', original.name);
  return promised;
}
promisify.custom = CUSTOM;

/** @param {Function} original @returns {Function} */
function callbackify(original) {
  requireFunction(original, 'original');
  /** @this {unknown} @param {any[]} args */
  return function (...args) {
    const callback = args.pop().bind(this);
    /** @param {unknown} reason */
    const truthy = (reason) =>
      reason ||
      Object.assign(codedError(Error, 'ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value'), {
        reason,
      });
    original.apply(this, args).then(
      (/** @type {unknown} */ value) => queueTick('util.callbackify', callback, [null, value]),
      (/** @type {unknown} */ reason) => queueTick('util.callbackify', callback, [truthy(reason)]),
    );
  };
}

/** @param {Function} child @param {Function} parent */
function inherits(child, parent) {
  defineHidden(child, 'super_', parent);
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

const types = partlyModelled('util.types', {
  isPromise: (/** @type {any} */ value) => Object(value) === value && Boolean(host.promiseState(value)),
});
const util = { promisify, callbackify, inherits, types };
defineLazy(util, 'inspect', () => host.load('lib/inspect').inspect);
defineLazy(util, 'format', () => host.load('lib/format').format);

export default partlyModelled('util', util);
