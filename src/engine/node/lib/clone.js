// `structuredClone` of plain data.
import { host } from '../core/host.js';
import { refuse } from '../core/refusal.js';

/** @param {any} value @param {Map<object, object>} copies @returns {any} */
function copy(value, copies) {
  if (typeof value === 'function' || typeof value === 'symbol')
    refuse('unsupported', `structuredClone(${typeof value})`);
  if (Object(value) !== value) return value;
  if (copies.has(value)) return copies.get(value);
  if (value instanceof Date) return new Date(value.getTime());
  if (value instanceof RegExp) return new RegExp(value);
  if (value instanceof Uint8Array) return new Uint8Array(value);
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  /** @type {any} */
  const target = { Object: {}, Array: [], Map: new Map(), Set: new Set() }[kind];
  if (!target || host.proxyTarget(value)) refuse('unsupported', `structuredClone(${kind})`);
  copies.set(value, target);
  if (kind === 'Map') for (const [key, item] of value) target.set(copy(key, copies), copy(item, copies));
  else if (kind === 'Set') for (const item of value) target.add(copy(item, copies));
  else for (const key of Object.keys(value)) target[key] = copy(value[key], copies);
  return target;
}

/** @param {unknown} value @returns {any} */
export const structuredClone = (value) => copy(value, new Map());
