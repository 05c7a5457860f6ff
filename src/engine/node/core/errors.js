// Errors with Node's codes and wording.
import { STACK_FRAME, defineHidden, host } from './host.js';

/**
 * @param {ErrorConstructor | TypeErrorConstructor | RangeErrorConstructor} Kind
 * @param {string} code
 * @param {string} message
 * @returns {Error & {code: string}}
 */
export function codedError(Kind, code, message) {
  const error = Object.assign(new Kind(message), { code });
  const title = `${error.name} [${code}]: ${message}`;
  defineHidden(error, 'stack', `${title}\n    at ${STACK_FRAME}`);
  defineHidden(error, 'toString', () => title);
  return error;
}

/** @param {any} value @returns {string} */
function describe(value) {
  if (value === undefined || value === null) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') return `an instance of ${value.constructor?.name}`;
  const shown = typeof value === 'string' && value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type ${typeof value} (${host.load('lib/inspect').inspect(shown)})`;
}

/**
 * @param {string} name
 * @param {string} expected
 * @param {unknown} value
 */
export function argumentError(name, expected, value) {
  const message = `The "${name}" argument must be ${expected}. Received ${describe(value)}`;
  return codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

/**
 * @param {unknown} value
 * @param {string} [name]
 */
export function requireFunction(value, name = 'callback') {
  if (typeof value !== 'function') throw argumentError(name, 'of type function', value);
}

export class AbortError extends Error {
  /** @param {unknown} cause */
  constructor(cause) {
    super('The operation was aborted', { cause });
    this.code = 'ABORT_ERR';
    this.name = 'AbortError';
  }
}
