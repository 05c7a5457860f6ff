// Line numbers beside a program's text.
import { one } from './dom.js';

/** @param {HTMLTextAreaElement} source @returns {(line: string) => void} Marks the line that was refused. */
export function numberLines(source) {
  const gutter = one(document, '.gutter');
  const fewestRows = source.rows;

  /** @param {string | undefined} faulty */
  function draw(faulty) {
    const count = source.value.split('\n').length;
    source.rows = Math.max(count + 1, fewestRows);
    const number = (/** @type {number} */ line) =>
      Object.assign(document.createElement('div'), {
        textContent: line,
        className: String(line) === faulty ? 'faulty' : '',
      });
    gutter.replaceChildren(...Array.from({ length: count }, (_, index) => number(index + 1)));
  }

  source.addEventListener('input', () => draw(''));
  source.addEventListener('scroll', () => (gutter.style.translate = `0 ${-source.scrollTop}px`));
  draw(gutter.dataset.faulty);
  return draw;
}
