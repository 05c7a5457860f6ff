// Source lines and error messages. QuickJS calls one hook for every new error. It gives us the current
// source line, and it is where QuickJS's own messages are turned into V8's.
import { STACK_FRAME, UNKNOWN_WORDING, defineHidden, host, setup } from './host.js';

/** @typedef {{getFileName(): string, getLineNumber(): number, getFunctionName(): string | null}} CallSite */

const NativeError = Error;
const Interruption = /** @type {any} */ (globalThis).InternalError;
const PROGRAM = 'program';
/** How many frames the hook gets: enough to see the program's frame from deep inside `util.inspect`. */
const FRAMES_SEEN = 40;
/** The messages of QuickJS's limits on one value. They are lower than V8's, so Node may well go on from here. */
const TOO_LARGE = /^(string too long|BigInt is too large to allocate)$/;

let findingCaller = false;
let constructing = false;
/**
 * The result of the last `callerLine`, and the frame that the program called there.
 * @type {{line: number, callee?: CallSite}}
 */
export const lastCaller = { line: 0 };

/** The line on which each error was made. @type {WeakMap<object, number>} */
export const errorLines = new WeakMap();
/** Errors whose message only V8 knows, with QuickJS's. @type {WeakMap<object, string>} */
export const withheldMessages = new WeakMap();

/** @returns {number} The program's line that is running, or 0 if only Node's own code is. */
export function callerLine() {
  findingCaller = true;
  lastCaller.line = 0;
  new NativeError();
  findingCaller = false;
  return lastCaller.line;
}

/** QuickJS's messages, each with V8's. @type {[RegExp, string][]} */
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
  withheldMessages.set(error, error.message);
  Object.defineProperty(error, 'message', {
    configurable: true,
    get: () => host.refuse('error-wording', error.name, callerLine() || (errorLines.get(error) ?? 0), 0),
    set(message) {
      withheldMessages.delete(error);
      defineHidden(error, 'message', message);
    },
  });
}

/**
 * Whether a message is about a constant. QuickJS says the same of a read-only property.
 * @param {string} message
 */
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
    defineHidden(error, 'message', 'All promises were rejected');
    defineHidden(error, 'stack', `AggregateError: ${error.message}`);
  }
}

/** @type {Set<object>} */
const nativePrototypes = new Set();

/**
 * Notes an error's line, and rewords it if QuickJS made it. Errors from the promise machinery skip
 * the hook, so reactions call this too.
 * @param {unknown} error
 * @param {number} [line]
 */
export function noticeError(error, line = 0) {
  if (!(error instanceof NativeError) || errorLines.has(error)) return;
  errorLines.set(error, line);
  if (!constructing && nativePrototypes.has(Object.getPrototypeOf(error))) reword(error);
}

/** The hook. @param {Error} error @param {CallSite[]} sites @returns {string} The error's stack. */
function onNewError(error, sites) {
  let index = 0;
  while (index < sites.length && sites[index].getFileName() !== PROGRAM) index++;
  const line = sites[index]?.getLineNumber() ?? 0;
  if (findingCaller) {
    lastCaller.line = line;
    lastCaller.callee = sites[index - 1];
  } else if (TOO_LARGE.test(error.message) && (error instanceof Interruption || !constructing)) {
    host.refuse('memory', '', line, 0);
  } else if (error instanceof Interruption) {
    const inRegex = /^(exec|test|\[Symbol\.\w+\])$/.test(sites[0]?.getFunctionName() ?? '');
    host.stoppedAt(line, inRegex);
  } else {
    noticeError(error, line);
  }
  return `Error\n    at ${STACK_FRAME}`;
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
  defineHidden(globalThis, name, wrapped);
}

// V8 writes the first line of a stack when it is first read, from the name and message of that moment.
Object.defineProperty(Error.prototype, 'stack', {
  configurable: true,
  get() {
    if (!errorLines.has(this)) return undefined;
    const message = withheldMessages.has(this) ? UNKNOWN_WORDING : this.message;
    defineHidden(this, 'stack', `${[this.name, message].filter(Boolean).join(': ')}\n    at ${STACK_FRAME}`);
    return this.stack;
  },
  set(stack) {
    defineHidden(this, 'stack', stack);
  },
});

Object.assign(Error, {
  prepareStackTrace: onNewError,
  stackTraceLimit: FRAMES_SEEN,
});
defineHidden(Error, 'prepareStackTrace', undefined);
defineHidden(Error, 'stackTraceLimit', 10);
defineHidden(Error, 'captureStackTrace', (/** @type {object} */ target) => {
  if (target instanceof NativeError) errorLines.set(target, callerLine());
  else defineHidden(target, 'stack', `Error\n    at ${STACK_FRAME}`);
});
