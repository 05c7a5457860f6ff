// `console`, and the terminal that all output goes to.
import { STACK_FRAME, PLACEHOLDER, host } from './host.js';
import { partlyModelled } from './refusal.js';
import { callerLine } from './stack.js';
import { passLandmark } from './tasks.js';

export const terminal = {
  /** `process.stdout` and `process.stderr`, once the program has asked for them. @type {any[]} */
  streams: [],
  /** @param {string} text @param {boolean} toStderr */
  write(text, toStderr) {
    passLandmark();
    host.print(text.toWellFormed(), toStderr, callerLine());
  },
};

/** @param {unknown[]} args @returns {string} */
function format(args) {
  // Most programs print only labels and counters, and never load the formatter.
  const simple = args.every((arg) => (typeof arg === 'string' ? !arg.includes('%') : typeof arg === 'number' && arg));
  return simple ? args.join(' ') : host.load('lib/format').format(...args);
}

let indent = '';

/** @param {boolean} toStderr @param {unknown[]} args */
function print(toStderr, args) {
  const text = format(args);
  const indented = indent ? indent + text.replaceAll('\n', `\n${indent}`) : text;
  const lines = `${indented}\n`;
  // The program may have replaced the stream's `write`.
  const stream = terminal.streams[Number(toStderr)];
  if (stream) stream.write(lines);
  else terminal.write(lines, toStderr);
}

/** @type {Map<string, number>} */
const counts = new Map();
/** @type {Set<string>} */
const stopwatches = new Set();

/** @param {unknown[]} labels */
function group(...labels) {
  if (labels.length) methods.log(...labels);
  indent += '  ';
}

/**
 * The methods of `console`. As in Node, the rest print through `log`, `warn` and `error`.
 * @type {Record<string, (...args: any[]) => void>}
 */
const methods = {
  log: (...args) => print(false, args),
  info: (...args) => print(false, args),
  debug: (...args) => print(false, args),
  error: (...args) => print(true, args),
  warn: (...args) => print(true, args),
  trace: (...args) => methods.error(`Trace${args.length ? `: ${format(args)}` : ''}\n    at ${STACK_FRAME}`),
  dir: (value, options) => print(false, [host.load('lib/inspect').inspect(value, options)]),
  table: (data, columns) => methods.log(host.load('lib/table').table(data, columns) ?? data),
  assert(holds, ...args) {
    if (holds) return;
    const heading = typeof args[0] === 'string' ? `Assertion failed: ${args.shift()}` : 'Assertion failed';
    methods.warn(heading, ...args);
  },
  count(label = 'default') {
    const count = (counts.get(`${label}`) ?? 0) + 1;
    counts.set(`${label}`, count);
    methods.log(`${label}: ${count}`);
  },
  countReset(label = 'default') {
    counts.delete(`${label}`);
  },
  group,
  groupCollapsed: group,
  groupEnd() {
    indent = indent.slice(2);
  },
  time(label = 'default') {
    stopwatches.add(`${label}`);
  },
  timeLog(label = 'default', ...args) {
    if (stopwatches.has(`${label}`)) methods.log('%s: %s', label, PLACEHOLDER, ...args);
  },
  timeEnd(label = 'default') {
    if (stopwatches.delete(`${label}`)) methods.log('%s: %s', label, PLACEHOLDER);
  },
};

export const console = partlyModelled('console', methods);
