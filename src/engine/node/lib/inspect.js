// `util.inspect`: how Node shows a value.
import { host } from '../core/host.js';
import { INSPECT, refuse } from '../core/refusal.js';
import { layOut } from './layout.js';

/**
 * The options of one call of `inspect`, and how far it has got.
 * @typedef {object} View
 * @property {number} depth
 * @property {number} breakLength
 * @property {number} maxArrayLength
 * @property {number | false} compact
 * @property {number} indent
 * @property {number} currentDepth
 * @property {object[]} ancestors
 * @property {Map<object, number>} circular
 */

/**
 * What stands around and between an object's brackets.
 * @typedef {object} Shape
 * @property {string} [base] Shown alone when the object has no properties.
 * @property {string} open
 * @property {string} close
 * @property {() => string[]} [entries]
 * @property {boolean} [isList]
 */

// The states of `host.promiseState`.
const PENDING = 0;
const REJECTED = 2;

const LONGEST_STRING = 10_000;
const TypedArray = Object.getPrototypeOf(Uint8Array);
/** @type {Record<string, string>} */
const ESCAPES = {
  '\b': '\\b',
  '\t': '\\t',
  '\n': '\\n',
  '\f': '\\f',
  '\r': '\\r',
  '\\': '\\\\',
};

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count} ${noun}${count > 1 ? 's' : ''}`;

/** @param {string} text @returns {string} */
function quote(text) {
  const quoteMark =
    ["'", '"', '`'].find((each) => !text.includes(each) && !(each === '`' && text.includes('${'))) ?? "'";
  const escaped = text.replace(/[\p{Cc}\\'\p{Cs}]/gu, (char) => {
    const hex = char.charCodeAt(0).toString(16).toUpperCase();
    if (char === "'") return quoteMark === "'" ? "\\'" : char;
    return ESCAPES[char] ?? (hex.length > 2 ? `\\u${hex}` : `\\x${hex.padStart(2, '0')}`);
  });
  return quoteMark + escaped + quoteMark;
}

/** @param {View} view @param {unknown} value @returns {string} */
function showPrimitive(view, value) {
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'string') return Object.is(value, -0) ? '-0' : String(value);
  const hidden = value.length - LONGEST_STRING;
  const text = value.slice(0, LONGEST_STRING);
  const tooWide = text.length > 16 && text.length > view.breakLength - view.indent - 4;
  const parts = tooWide ? text.split(/(?<=\n)/) : [text];
  const shown = parts.map(quote).join(` +\n${' '.repeat(view.indent + 2)}`);
  return hidden > 0 ? `${shown}... ${counted(hidden, 'more character')}` : shown;
}

/** @param {object} value @returns {string | null} */
function constructorName(value) {
  for (let holder = value; holder; holder = Object.getPrototypeOf(holder)) {
    const made = Object.getOwnPropertyDescriptor(holder, 'constructor')?.value;
    if (typeof made === 'function' && made.name && value instanceof made) return made.name;
  }
  return Object.getPrototypeOf(value) ? refuse('unprintable', 'Object.create') : null;
}

/** @param {View} view @param {unknown} value @param {number} level @returns {string} */
function showNested(view, value, level) {
  view.indent += 2;
  const text = show(view, value, level + 1);
  view.indent -= 2;
  return text;
}

/** @param {View} view @param {object} object @param {PropertyKey} key @param {number} level */
function showMember(view, object, key, level) {
  const { get, set, value } = Object.getOwnPropertyDescriptor(object, key) ?? {
    value: Reflect.get(object, key),
  };
  if (get || set) return `[${[get && 'Getter', set && 'Setter'].filter(Boolean).join('/')}]`;
  return showNested(view, value, level);
}

/** @param {View} view @param {object} object @param {string} key @param {number} level */
function showProperty(view, object, key, level) {
  const listed = Object.prototype.propertyIsEnumerable.call(object, key);
  const plain = /^[a-zA-Z_][a-zA-Z_0-9]*$/.test(key) ? key : quote(key);
  return `${listed ? plain : `[${key}]`}: ${showMember(view, object, key, level)}`;
}

/** @param {View} view @param {any} list @param {number} level @returns {string[]} */
function listEntries(view, list, level) {
  const entries = [];
  let index = 0;
  while (index < list.length && entries.length < view.maxArrayLength) {
    const start = index;
    while (index < list.length && !Object.hasOwn(list, index)) index++;
    if (index > start) entries.push(`<${counted(index - start, 'empty item')}>`);
    else {
      entries.push(showMember(view, list, index, level));
      index++;
    }
  }
  if (index < list.length) entries.push(`... ${counted(list.length - index, 'more item')}`);
  return entries;
}

/** @template T @param {View} view @param {T[]} items @param {(item: T) => string} showItem */
function someOf(view, items, showItem) {
  const hidden = items.length - view.maxArrayLength;
  const entries = items.slice(0, view.maxArrayLength).map(showItem);
  return hidden > 0 ? [...entries, `... ${counted(hidden, 'more item')}`] : entries;
}

/** @param {Function} value @param {string | null} kind @returns {string} */
function showFunction(value, kind) {
  if (/^class\b[^(]*\{/.test(Function.prototype.toString.call(value))) {
    const parent = Object.getPrototypeOf(value)?.name;
    return `[class ${value.name || '(anonymous)'}${parent ? ` extends ${parent}` : ''}]`;
  }
  return `[${kind ?? 'Function'}${value.name ? `: ${value.name}` : ' (anonymous)'}]`;
}

/**
 * Drops the keys of an error that its text already shows, and adds those that Node always lists.
 * @param {any} error
 * @param {string} text
 * @param {string[]} keys
 */
function adjustErrorKeys(error, text, keys) {
  for (const key of ['name', 'message', 'stack']) {
    if (keys.includes(key) && text.includes(error[key])) keys.splice(keys.indexOf(key), 1);
  }
  if ('cause' in error && !keys.includes('cause')) keys.push('cause');
  if (Array.isArray(error.errors) && !keys.includes('errors')) keys.push('errors');
}

/** @param {View} view @param {any} error @param {string | null} kind @param {string[]} keys @returns {string} */
function showError(view, error, kind, keys) {
  const { name, message } = error;
  let text = error.stack ? String(error.stack) : Error.prototype.toString.call(error);
  adjustErrorKeys(error, text, keys);
  const looksUsual =
    String(name).endsWith('Error') && text.startsWith(name) && /^($|[:\n])/.test(text.slice(name.length));
  if (kind && looksUsual && kind !== name)
    text = text.replace(name, () => (kind.includes(name) ? kind : `${kind} [${name}]`));
  const afterMessage = message ? Math.max(text.indexOf(message), 0) + message.length : 0;
  const hasFrames = text.includes('\n    at', afterMessage);
  if (!hasFrames) text = `[${text}]`;
  return text.replaceAll('\n', `\n${' '.repeat(view.indent)}`);
}

/**
 * The text of an object that shows as one word, such as a function or a date, ahead of its properties.
 * @param {View} view
 * @param {any} value
 * @param {string | null} kind
 * @param {string[]} keys Loses those that the text shows.
 * @returns {string | undefined}
 */
function baseOf(view, value, kind, keys) {
  if (typeof value === 'function') return showFunction(value, kind);
  if (value instanceof RegExp) return String(value);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? 'Invalid Date' : value.toISOString();
  if (value instanceof Error) return showError(view, value, kind, keys);
  const isBoxed = [Number, String, Boolean, BigInt, Symbol].some((Box) => value instanceof Box);
  if (!isBoxed) return undefined;
  if (value instanceof String) keys.splice(0, value.length);
  return `[${kind}: ${showPrimitive(view, value.valueOf())}]`;
}

/** @param {View} view @param {[state: number, value: unknown]} promise @param {number} level */
function showPromiseState(view, [state, result], level) {
  if (state === PENDING) return '<pending>';
  const shown = showNested(view, result, level);
  return state === REJECTED ? `<rejected> ${shown}` : shown;
}

/** @param {View} view @param {any} value @param {string[]} keys @param {number} level @returns {Shape} */
function shapeOf(view, value, keys, level) {
  const kind = constructorName(value);
  const tag = value[Symbol.toStringTag];
  const suffix = typeof tag === 'string' && tag && tag !== kind ? ` [${tag}]` : '';
  /** @param {string} [size] */
  const title = (size = '') => `${kind === null ? '[Object: null prototype]' : kind}${size}${suffix} `;

  /** @param {string} heading @param {() => string[]} entries @returns {Shape} */
  const braced = (heading, entries) => ({
    open: `${heading}{`,
    close: '}',
    entries,
  });
  /** @param {unknown} item */
  const nested = (item) => showNested(view, item, level);

  if (Object.prototype.toString.call(value) === '[object Arguments]') return { open: '[Arguments] {', close: '}' };
  if (Array.isArray(value) || value instanceof TypedArray) {
    const namedKeys = keys.filter((key) => !/^(0|[1-9]\d*)$/.test(key));
    keys.splice(0, keys.length, ...namedKeys);
    const open = `${kind === 'Array' && !suffix ? '' : title(`(${value.length})`)}[`;
    return {
      open,
      close: ']',
      isList: true,
      entries: () => listEntries(view, value, level),
    };
  }
  if (value instanceof Set) return braced(title(`(${value.size})`), () => someOf(view, [...value], nested));
  if (value instanceof Map) {
    return braced(title(`(${value.size})`), () =>
      someOf(view, [...value], ([key, item]) => `${nested(key)} => ${nested(item)}`),
    );
  }
  if (value instanceof WeakMap || value instanceof WeakSet) return braced(title(), () => ['<items unknown>']);
  const promise = host.promiseState(value);
  if (promise) return braced(title(), () => [showPromiseState(view, promise, level)]);
  const base = baseOf(view, value, kind, keys);
  if (base !== undefined) return { base, open: '{', close: '}' };
  if (tag === 'Generator' || tag === 'AsyncGenerator') return { open: `Object [${tag}] {`, close: '}' };
  if (/Iterator$|ArrayBuffer$|^(DataView|DOMException|Module)$/.test(tag ?? '')) refuse('unprintable', tag);
  return {
    open: `${kind === 'Object' && !suffix ? '' : title()}{`,
    close: '}',
  };
}

/** @param {View} view @param {any} value @param {number} level @returns {string} */
function showObject(view, value, level) {
  // Node 22 and 24 put different brackets around such a key.
  if (Object.getOwnPropertySymbols(value).some((key) => Object.prototype.propertyIsEnumerable.call(value, key))) {
    refuse('unprintable', 'Symbol()');
  }
  const keys = Object.keys(value);
  const shape = shapeOf(view, value, keys, level);
  const empty = shape.isList ? value.length === 0 : !shape.entries || value.size === 0;
  if (empty && !keys.length) return shape.base ?? shape.open + shape.close;
  if (level > view.depth) {
    const kind = constructorName(value);
    return kind === null ? '[Object: null prototype]' : `[${kind}]`;
  }

  view.ancestors.push(value);
  view.currentDepth = level;
  const entries = [...(shape.entries?.() ?? []), ...keys.map((key) => showProperty(view, value, key, level))];
  view.ancestors.pop();
  const reference = view.circular.has(value) ? `<ref *${view.circular.get(value)}>` : '';
  const base = [reference, shape.base].filter(Boolean).join(' ');
  return layOut(view, { ...shape, base }, entries, value, level);
}

/** @param {View} view @param {any} given @param {number} level @returns {string} */
function show(view, given, level) {
  if (Object(given) !== given) return showPrimitive(view, given);
  const value = host.proxyTarget(given) ?? given;
  const custom = value[INSPECT];
  if (typeof custom === 'function' && value.constructor?.prototype !== value) {
    const shown = custom.call(given, view.depth - level, { depth: view.depth - level, stylize: String }, inspect);
    if (typeof shown === 'string') return shown.replaceAll('\n', `\n${' '.repeat(view.indent)}`);
    if (shown !== given) return show(view, shown, level);
  }
  if (!view.ancestors.includes(value)) return showObject(view, value, level);
  if (!view.circular.has(value)) view.circular.set(value, view.circular.size + 1);
  return `[Circular *${view.circular.get(value)}]`;
}

/** @param {unknown} value @param {any} [options] @param {number | null} [legacyDepth] @returns {string} */
export function inspect(value, options, legacyDepth) {
  const given = typeof options === 'object' && options ? options : { showHidden: options, depth: legacyDepth };
  const { depth = 2, breakLength = 80, maxArrayLength = 100, compact = 3, ...rest } = given;
  const unknown = Object.keys(rest).find((key) => rest[key] && key !== 'stylize') ?? (compact === true && 'compact');
  if (unknown) refuse('unsupported', `inspect({ ${unknown} })`);
  const view = {
    depth: depth ?? Infinity,
    breakLength,
    maxArrayLength: maxArrayLength ?? Infinity,
    compact,
    indent: 0,
    currentDepth: 0,
    ancestors: [],
    circular: new Map(),
  };
  return show(view, value, 0);
}
inspect.custom = INSPECT;
