// The layout of `util.inspect`: whether entries go on one line, in columns or one to a line.

/** @typedef {import('./inspect.js').View} View */

const WIDE = /[\p{Emoji_Presentation}\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/u;

/** @param {string} text @returns {number} Columns of a terminal. */
export function widthOf(text) {
  return [...text.replace(/[\p{Mn}\p{Cf}\p{Cc}]/gu, '')].reduce((sum, char) => sum + (WIDE.test(char) ? 2 : 1), 0);
}

/**
 * Arranges the short entries of a long list in columns.
 * @param {View} view
 * @param {string[]} entries
 * @param {any} list
 * @returns {string[]}
 */
function inColumns(view, entries, list) {
  const cells = entries.length > view.maxArrayLength ? entries.slice(0, -1) : entries;
  const widths = cells.map(widthOf);
  const widest = Math.max(...widths);
  const total = widths.reduce((sum, width) => sum + width + 2, 0);
  const cell = widest + 2;
  if (cell * 3 + view.indent >= view.breakLength || (total / cell <= 5 && widest > 6)) return entries;

  // Node aims at a square block, given that a character is 2.5 times as high as it is wide.
  const biased = Math.max(cell - 3 - Math.sqrt(cell - total / entries.length), 1);
  const square = Math.round(Math.sqrt(2.5 * biased * cells.length) / biased);
  const columns = Math.min(square, Math.floor((view.breakLength - view.indent) / cell), Number(view.compact) * 4, 15);
  if (columns <= 1) return entries;

  const columnWidths = Array.from({ length: columns }, (_, column) =>
    Math.max(...widths.filter((_width, index) => index % columns === column)),
  );
  const numeric = entries.every((_, index) => typeof list[index] === 'number' || typeof list[index] === 'bigint');
  const rows = [];
  for (let start = 0; start < cells.length; start += columns) {
    const row = cells.slice(start, start + columns).map((text, column, { length }) => {
      const padding = ' '.repeat(columnWidths[column] - widths[start + column]);
      const last = column === length - 1;
      if (numeric) return padding + text + (last ? '' : ', ');
      return last ? text : `${text}, ${padding}`;
    });
    rows.push(row.join(''));
  }
  return [...rows, ...entries.slice(cells.length)];
}

/**
 * @param {View} view
 * @param {import('./inspect.js').Shape & {base: string}} shape
 * @param {string[]} entries
 * @param {unknown} value
 * @param {number} level
 * @returns {string}
 */
export function layOut(view, { base, open, close, isList }, entries, value, level) {
  const heading = `${base ? `${base} ` : ''}${open}`;
  const rows = view.compact && isList && entries.length > 6 ? inColumns(view, entries, value) : entries;
  if (view.compact && rows.length === entries.length && view.currentDepth - level < view.compact) {
    const joined = rows.join(', ');
    const length = joined.length + 2 + view.indent + open.length + base.length + 10;
    if (length <= view.breakLength && !(base + joined).includes('\n')) return `${heading} ${joined} ${close}`;
  }
  const newLine = `\n${' '.repeat(view.indent)}`;
  return `${heading}${newLine}  ${rows.join(`,${newLine}  `)}${newLine}${close}`;
}
