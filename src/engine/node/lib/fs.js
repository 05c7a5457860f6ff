// The `fs` module: each of `file-operations.js` in its sync, callback and promise form.
import { requireFunction } from '../core/errors.js';
import { defineHidden, host, defineLazy } from '../core/host.js';
import { queueTick } from '../core/queues.js';
import { partlyModelled, refuse } from '../core/refusal.js';
import { withheldMessages } from '../core/stack.js';
import { runInPool, runNow } from './file-jobs.js';
import { operations } from './file-operations.js';

const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');
const constants = { F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4 };

/** Drops an error's stack. One made in the pool has none, and prints in brackets. @param {Error} error */
export function withoutStack(error) {
  if (!withheldMessages.has(error)) defineHidden(error, 'stack', `Error: ${error.message}`);
  return error;
}

/** @param {string} name @returns {(...args: any[]) => void} */
const callbackForm =
  (name) =>
  (...args) => {
    const defaultCallback = name === 'close' ? () => {} : undefined;
    const callback = typeof args.at(-1) === 'function' ? args.pop() : defaultCallback;
    requireFunction(callback, 'cb');
    if (name === 'read' && args[3] === 0) return queueTick('fs.read', callback, [null, 0, args[1]]);
    return runInPool(`fs.${name}`, operations[name], args, (error, value) => {
      if (name === 'exists') callback(value);
      else if (error) callback(withoutStack(error));
      else if (name === 'read' || name === 'write') callback(null, value, args[1]);
      else if (value === undefined) callback(null);
      else callback(null, value);
    });
  };

/**
 * @param {string} name
 * @param {(value: any) => unknown} [present] Makes the promise's value from the operation's.
 * @returns {(...args: any[]) => Promise<unknown>}
 */
const promiseForm =
  (name, present = (value) => value) =>
  (...args) =>
    new Promise((resolve, reject) => {
      runInPool(`fs.promises.${name}`, operations[name], args, (error, value) =>
        error ? reject(error) : resolve(present(value)),
      );
    });

/** @param {number} fd */
function fileHandle(fd) {
  /** @param {string} name @returns {(...args: unknown[]) => Promise<unknown>} */
  const bound =
    (name) =>
    (...args) =>
      promiseForm(name)(fd, ...args);
  /** @param {string} name @param {string} count @returns {(...args: unknown[]) => Promise<unknown>} */
  const counting =
    (name, count) =>
    (...args) => {
      const present = (/** @type {number} */ bytes) => ({ __proto__: null, [count]: bytes, buffer: args[0] });
      return promiseForm(name, present)(fd, ...args);
    };
  const methods = {
    readFile: bound('readFile'),
    writeFile: bound('writeFile'),
    stat: bound('fstat'),
    close: bound('close'),
  };
  return partlyModelled('FileHandle', {
    fd,
    ...methods,
    read: counting('read', 'bytesRead'),
    write: counting('write', 'bytesWritten'),
  });
}

/** @type {Record<string, any>} */
const fs = { constants, ...constants };
/** @type {Record<string, any>} */
const promises = { constants, open: promiseForm('open', fileHandle) };

for (const name of Object.keys(operations)) {
  fs[name] = callbackForm(name);
  fs[`${name}Sync`] = (/** @type {unknown[]} */ ...args) => runNow(operations[name], args);
  if (!['open', 'close', 'read', 'write', 'fstat', 'exists'].includes(name)) promises[name] = promiseForm(name);
}
fs.existsSync = (/** @type {unknown} */ path) => Boolean(path) && runNow(operations.exists, [path]);
fs.exists[PROMISIFIED] = promiseForm('exists');
for (const name of ['read', 'write']) fs[name][PROMISIFIED] = () => refuse('unsupported', `promisify(fs.${name})`);
fs.promises = partlyModelled('fs.promises', promises);
defineLazy(fs, 'createReadStream', () => host.load('lib/read-stream').createReadStream);

export default partlyModelled('fs', fs, {
  createWriteStream: 'stream',
  ReadStream: 'stream',
  WriteStream: 'stream',
});
