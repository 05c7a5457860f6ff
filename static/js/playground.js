// Line numbers for the editor, and Ctrl+Enter to run.
import { one } from './dom.js';

/** @type {HTMLTextAreaElement} */
const source = one(document, '#source');
const gutter = one(document, '.gutter');
const FEWEST_ROWS = source.rows;

function numberLines() {
  const count = source.value.split('\n').length;
  source.rows = Math.max(count + 1, FEWEST_ROWS);
  const number = (/** @type {number} */ line) =>
    Object.assign(document.createElement('div'), {
      textContent: line,
      className: String(line) === gutter.dataset.faulty ? 'faulty' : '',
    });
  gutter.replaceChildren(...Array.from({ length: count }, (_, index) => number(index + 1)));
}

source.addEventListener('input', () => {
  delete gutter.dataset.faulty;
  numberLines();
});
source.addEventListener('scroll', () => (gutter.style.translate = `0 ${-source.scrollTop}px`));
source.addEventListener('keydown', (event) => {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) one(document, '#run').click();
});
document
  .querySelector('#link')
  ?.addEventListener('focus', ({ target }) => target instanceof HTMLInputElement && target.select());
numberLines();
