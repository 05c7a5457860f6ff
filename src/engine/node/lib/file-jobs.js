// Runs a file operation at once or in the pool, and refuses two that conflict.
//
// A job touches its file at some moment between its call and its callback. While no write
// overlaps another operation on that path, the moment cannot matter, so it acts at the call.
import { host } from '../core/host.js';
import { callerLine } from '../core/stack.js';
import { descriptors, locate } from './disk.js';
import { pool } from './pool.js';

/** @typedef {{paths: string[], writes: boolean, line: number}} Access */
/** @typedef {import('./file-operations.js').Operation} Operation */

const MOST_MS_PER_CALL = 0.2;

/** @type {Set<Access>} */
const underWay = new Set();

/** Whether two paths are the same, or one holds the other. @param {string} one @param {string} other */
const related = (one, other) => `${one}/`.startsWith(`${other}/`) || `${other}/`.startsWith(`${one}/`);

/**
 * Says what an operation touches, and refuses it if that conflicts with one under way.
 * @param {Operation} operation
 * @param {any[]} args
 * @returns {Access}
 */
function claim({ paths: count = 1, writes: isWrite }, args) {
  const paths = args
    .slice(0, count)
    .flatMap((path) => (typeof path === 'number' ? (descriptors.get(path)?.path ?? []) : locate(path)));
  const access = {
    paths,
    writes: isWrite?.(...args) ?? false,
    line: callerLine(),
  };
  for (const other of underWay) {
    if (!access.writes && !other.writes) continue;
    const shared = paths.find((path) => other.paths.some((each) => related(path, each)));
    if (shared) host.refuse('file-conflict', shared.split('/').at(-1) ?? '', access.line, other.line);
  }
  return access;
}

/** @param {Operation} operation @param {unknown[]} args @returns {any} */
export function runNow(operation, args) {
  claim(operation, args);
  host.work(0, MOST_MS_PER_CALL);
  return operation.run({}, ...args);
}

/**
 * @param {string} api
 * @param {Operation} operation
 * @param {unknown[]} args
 * @param {(error: any, value?: any) => void} done
 */
export function runInPool(api, operation, args, done) {
  const access = claim(operation, args);
  const cost = {};
  /** @type {[error: any, value?: any]} */
  let outcome;
  try {
    outcome = [null, operation.run(cost, ...args)];
  } catch (error) {
    // A bad argument is thrown at the caller; only the system's errors reach the callback.
    if (!(/** @type {any} */ (error).syscall)) throw error;
    outcome = [error];
  }
  underWay.add(access);
  pool.submit(api, cost, () => {
    underWay.delete(access);
    done(...outcome);
  });
}
