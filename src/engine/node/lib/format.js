// `util.format`, which is also what `console.log` does with its arguments.
import { refuse } from '../core/refusal.js';
import { inspect } from './inspect.js';

/** @param {any} value @returns {boolean} Whether the program gave it a text form of its own. */
function hasOwnText(value) {
  const key =
    typeof value[Symbol.toPrimitive] === 'function' && !(value instanceof Date) ? Symbol.toPrimitive : 'toString';
  let holder = value;
  while (holder && !Object.hasOwn(holder, key)) holder = Object.getPrototypeOf(holder);
  if (!holder || holder === value) return Boolean(holder);
  const owner = Object.getOwnPropertyDescriptor(holder, 'constructor')?.value;
  return !owner || owner.name === 'Buffer' || !Object.hasOwn(globalThis, owner.name);
}

/** @param {(value: any) => number} convert @returns {(value: any) => string} */
const numeric = (convert) => (value) => {
  if (typeof value === 'bigint' && convert !== parseFloat) return inspect(value);
  return typeof value === 'symbol' ? 'NaN' : inspect(convert(value));
};

/** @type {Record<string, (value: any) => string>} */
const SPECIFIERS = {
  s(value) {
    if (typeof value === 'number' || typeof value === 'bigint') return inspect(value);
    return typeof value === 'object' && value && !hasOwnText(value) ? inspect(value, { depth: 0 }) : String(value);
  },
  d: numeric(Number),
  i: numeric(parseInt),
  f: numeric(parseFloat),
  j: (value) => String(JSON.stringify(value)),
  O: (value) => inspect(value),
  o: (value) => (Object(value) === value ? refuse('unsupported', '%o') : inspect(value)),
  c: () => '',
};

/** @param {unknown[]} args @returns {string} */
export function format(...args) {
  if (typeof args[0] === 'string' && args.length > 1) {
    const template = /** @type {string} */ (args.shift());
    const filled = template.replace(/%([sdifjOoc%])/g, (whole, letter) => {
      if (letter === '%') return '%';
      return args.length ? SPECIFIERS[letter](args.shift()) : whole;
    });
    args.unshift(filled);
  }
  return args.map((arg) => (typeof arg === 'string' ? arg : inspect(arg))).join(' ');
}
