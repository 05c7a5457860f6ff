// QuickJS calls one hook for every new error. It gives us the current source line, and
// it is where QuickJS's own messages are turned into V8's.
import { FRAME, UNKNOWN_WORDING, hide, host } from './host.js';

const NativeError = Error;
const Interruption = /** @type {any} */ (globalThis).InternalError;
const PROGRAM = 'program';

let probing = false;
let constructing = false;
let probedLine = 0;

/** @type {WeakMap<object, number>} */
export const errorLines = new WeakMap();
/** Errors whose message only V8 knows, with QuickJS's. @type {WeakMap<object, string>} */
export const unworded = new WeakMap();

/** @returns {number} The program's line that is running, or 0 if only Node's own code is. */
export function callerLine() {
  probing = true;
  probedLine = 0;
  new NativeError();
  probing = false;
  return probedLine;
}

/** @type {[RegExp, string][]} */
const V8_WORDING = [
  [/^cannot read property '(.*)' of (undefined|null)$/, "Cannot read properties of $2 (reading '$1')"],
  [/^cannot set property '(.*)' of (undefined|null)$/, "Cannot set properties of $2 (setting '$1')"],
  [/^([\p{L}\w$]+) is not defined$/u, '$&'],
  [/^(?!this )([\p{L}\w$]+) is not initialized$/u, "Cannot access '$1' before initialization"],
  [/^invalid array length$/, 'Invalid array length'],
];

/**
 * Makes an error refuse to give its message.
 * @param {Error} error
 */
export function withholdMessage(error) {
  unworded.set(error, error.message);
  Object.defineProperty(error, 'message', {
    configurable: true,
    get: () => host.refuse('error-wording', error.name, callerLine() || (errorLines.get(error) ?? 0), 0),
    set: (message) => hide(error, 'message', message),
  });
}

/** @param {Error} error One that QuickJS itself threw. */
function reword(error) {
  const { message } = error;
  const rule = V8_WORDING.find(([pattern]) => pattern.test(message));
  if (error.name === 'AggregateError') hide(error, 'message', 'All promises were rejected');
  else if (rule) error.message = message.replace(rule[0], rule[1]);
  else withholdMessage(error);
}

/** @type {Set<object>} */
const nativePrototypes = new Set();

/**
 * @param {Error} error
 * @param {{getFileName(): string, getLineNumber(): number, getFunctionName(): string | null}[]} sites
 * @returns {string}
 */
function prepareStack(error, sites) {
  let line = 0;
  for (let index = 0; index < sites.length && !line; index++) {
    if (sites[index].getFileName() === PROGRAM) line = sites[index].getLineNumber();
  }
  if (probing) {
    probedLine = line;
    return '';
  }
  if (Object.getPrototypeOf(error) === Interruption.prototype) {
    host.stoppedAt(line, /^(exec|test|\[Symbol\.\w+\])$/.test(sites[0]?.getFunctionName() ?? ''));
  }
  const fresh = !errorLines.has(error);
  if (fresh) errorLines.set(error, line);
  if (fresh && !constructing && nativePrototypes.has(Object.getPrototypeOf(error))) reword(error);
  const message = unworded.has(error) ? UNKNOWN_WORDING : error.message;
  return `${error.name}${message ? `: ${message}` : ''}\n    at ${FRAME}`;
}

/**
 * @param {Function} target
 * @param {unknown[]} args
 * @param {Function} newTarget
 */
function construct(target, args, newTarget) {
  constructing = true;
  try {
    return Reflect.construct(target, args, newTarget);
  } finally {
    constructing = false;
  }
}

// Wrapping the constructors is what tells a program's `new TypeError` from one of QuickJS's.
for (const name of ['TypeError', 'RangeError', 'SyntaxError', 'ReferenceError', 'URIError', 'AggregateError']) {
  const native = /** @type {any} */ (globalThis)[name];
  const wrapped = new Proxy(native, { construct, apply: (target, _, args) => construct(target, args, target) });
  nativePrototypes.add(native.prototype);
  native.prototype.constructor = wrapped;
  hide(globalThis, name, wrapped);
}

/** @type {any} */ (Error).prepareStackTrace = prepareStack;
hide(Error, 'prepareStackTrace', undefined);
hide(Error, 'stackTraceLimit', 10);
