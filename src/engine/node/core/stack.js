// QuickJS calls one hook for every new error. It gives us the current source line, and
// it is where QuickJS's own messages are turned into V8's.
import { FRAME, UNKNOWN_WORDING, hide, host, setup } from './host.js';

/** @typedef {{getFileName(): string, getLineNumber(): number, getFunctionName(): string | null}} CallSite */

const NativeError = Error;
const Interruption = /** @type {any} */ (globalThis).InternalError;
const PROGRAM = 'program';
/** Enough to see the program's frame from deep inside `util.inspect`. */
const FRAMES_SEEN = 40;
/** QuickJS's limits on one value are lower than V8's, so Node may well go on from here. */
const TOO_LARGE = /^(string too long|BigInt is too large to allocate)$/;

let probing = false;
let constructing = false;
/** The last `callerLine`, and the frame that the program called there. @type {{line: number, callee?: CallSite}} */
export const probed = { line: 0 };

/** @type {WeakMap<object, number>} */
export const errorLines = new WeakMap();
/** Errors whose message only V8 knows, with QuickJS's. @type {WeakMap<object, string>} */
export const unworded = new WeakMap();

/** @returns {number} The program's line that is running, or 0 if only Node's own code is. */
export function callerLine() {
  probing = true;
  probed.line = 0;
  new NativeError();
  probing = false;
  return probed.line;
}

/** @type {[RegExp, string][]} */
const V8_WORDING = [
  [/^cannot read property '(?!Symbol\.)(.*)' of (undefined|null)$/, "Cannot read properties of $2 (reading '$1')"],
  [/^cannot set property '(.*)' of (undefined|null)$/, "Cannot set properties of $2 (setting '$1')"],
  [/^\S+ is not defined$/, '$&'],
  [/^(?!this )(\S+) is not initialized$/, "Cannot access '$1' before initialization"],
  [/^invalid array length$/, 'Invalid array length'],
  [/^promise self resolution$/, 'Chaining cycle detected for promise #<Promise>'],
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
    set(message) {
      unworded.delete(error);
      hide(error, 'message', message);
    },
  });
}

/** QuickJS says the same of a constant and of a read-only property. @param {string} message */
function isAboutConstant(message) {
  const name = /^'(.+)' is read-only$/.exec(message)?.[1];
  return Boolean(name) && setup.source.includes(`const ${name}`) && !setup.source.includes(`.${name}`);
}

/** @param {Error} error One that QuickJS itself made. */
function reword(error) {
  const { message } = error;
  const rule = V8_WORDING.find(([pattern]) => pattern.test(message));
  if (rule) error.message = message.replace(rule[0], rule[1]);
  else if (isAboutConstant(message)) error.message = 'Assignment to constant variable.';
  else if (error.name !== 'AggregateError') withholdMessage(error);
  else {
    hide(error, 'message', 'All promises were rejected');
    hide(error, 'stack', `AggregateError: ${error.message}`);
  }
}

/** @type {Set<object>} */
const nativePrototypes = new Set();

/**
 * Errors that QuickJS makes inside its promise machinery skip the hook, so reactions call this too.
 * @param {unknown} error
 * @param {number} [line]
 */
export function noticeError(error, line = 0) {
  if (!(error instanceof NativeError) || errorLines.has(error)) return;
  errorLines.set(error, line);
  if (!constructing && nativePrototypes.has(Object.getPrototypeOf(error))) reword(error);
}

/** @param {Error} error @param {CallSite[]} sites @returns {string} */
function onNewError(error, sites) {
  let index = 0;
  while (index < sites.length && sites[index].getFileName() !== PROGRAM) index++;
  const line = sites[index]?.getLineNumber() ?? 0;
  if (probing) {
    probed.line = line;
    probed.callee = sites[index - 1];
  } else if (TOO_LARGE.test(error.message) && (error instanceof Interruption || !constructing)) {
    host.refuse('memory', '', line, 0);
  } else if (error instanceof Interruption) {
    host.stoppedAt(line, /^(exec|test|\[Symbol\.\w+\])$/.test(sites[0]?.getFunctionName() ?? ''));
  } else {
    noticeError(error, line);
  }
  return `Error\n    at ${FRAME}`;
}

/** @param {Function} target @param {unknown[]} args @param {Function} newTarget */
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
  const wrapped = new Proxy(native, {
    construct,
    apply: (target, _, args) => construct(target, args, target),
  });
  nativePrototypes.add(native.prototype);
  native.prototype.constructor = wrapped;
  hide(globalThis, name, wrapped);
}

// V8 writes the first line of a stack when it is first read, from the name and message of that moment.
Object.defineProperty(Error.prototype, 'stack', {
  configurable: true,
  get() {
    if (!errorLines.has(this)) return undefined;
    const message = unworded.has(this) ? UNKNOWN_WORDING : this.message;
    hide(this, 'stack', `${[this.name, message].filter(Boolean).join(': ')}\n    at ${FRAME}`);
    return this.stack;
  },
  set(stack) {
    hide(this, 'stack', stack);
  },
});

Object.assign(Error, {
  prepareStackTrace: onNewError,
  stackTraceLimit: FRAMES_SEEN,
});
hide(Error, 'prepareStackTrace', undefined);
hide(Error, 'stackTraceLimit', 10);
hide(Error, 'captureStackTrace', (/** @type {object} */ target) => {
  if (target instanceof NativeError) errorLines.set(target, callerLine());
  else hide(target, 'stack', `Error\n    at ${FRAME}`);
});
