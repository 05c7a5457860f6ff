// The drawing of `console.table`.
import { refuse } from '../core/refusal.js';
import { inspect } from './inspect.js';
import { widthOf } from './layout.js';

/** @param {any} value @returns {string} */
function showCell(value) {
  const crowded = typeof value === 'object' && value && !Array.isArray(value) && Object.keys(value).length > 2;
  return inspect(value, {
    depth: crowded ? -1 : 0,
    maxArrayLength: 3,
    breakLength: Infinity,
  });
}

/**
 * @param {any} data
 * @param {string[]} [only]
 * @returns {string[][]} The cells of each column, from its heading down. Some may be missing.
 */
function columnsOf(data, only) {
  const index = Object.keys(data);
  /** @type {Record<string, string[]>} */
  const byKey = Object.create(null);
  /** @type {string[]} */
  const plainValues = [];
  index.forEach((name, row) => {
    const item = data[name];
    const primitive = Object(item) !== item;
    if (primitive && !only) plainValues[row] = showCell(item);
    for (const key of only ?? (primitive ? [] : Object.keys(item))) {
      byKey[key] ??= [];
      byKey[key][row] = !primitive && Object.hasOwn(item, key) ? showCell(item[key]) : '';
    }
  });
  const columns = [['(index)', ...index], ...Object.entries(byKey).map(([key, cells]) => [key, ...cells])];
  if (plainValues.length) columns.push(['Values', ...plainValues]);
  return columns;
}

/** @param {string[][]} columns @returns {string} */
function draw(columns) {
  const widths = columns.map((cells) => Math.max(...cells.map((cell) => widthOf(cell ?? ''))));
  /** @param {string} ends The left end, the joint and the right end. */
  const rule = (ends) => ends[0] + widths.map((width) => '─'.repeat(width + 2)).join(ends[1]) + ends[2];
  /** @param {number} row */
  const line = (row) => {
    const cells = columns.map(({ [row]: cell = '' }, column) => cell + ' '.repeat(widths[column] - widthOf(cell)));
    return `│ ${cells.join(' │ ')} │`;
  };
  const [heading, ...rows] = columns[0].map((_, row) => line(row));
  return [rule('┌┬┐'), heading, rule('├┼┤'), ...rows, rule('└┴┘')].join('\n');
}

/**
 * @param {any} data
 * @param {string[]} [only]
 * @returns {string | undefined} What `console.table` draws, unless it just logs the value.
 */
export function table(data, only) {
  if (typeof data !== 'object' || !data) return undefined;
  if (data instanceof Map || data instanceof Set) refuse('unsupported', 'console.table(Map | Set)');
  return draw(columnsOf(data, only));
}
