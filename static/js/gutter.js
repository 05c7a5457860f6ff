// Line numbers beside a program's text.
import { one } from './dom.js';

/**
 * One number of the gutter.
 * @param {number} line
 * @param {string | undefined} faulty The number of the line that was refused.
 * @returns {HTMLElement}
 */
function lineNumber(line, faulty) {
  const element = document.createElement('div');
  element.textContent = String(line);
  element.classList.toggle('faulty', String(line) === faulty);
  return element;
}

/**
 * Keeps the page's gutter in step with the text.
 * @param {HTMLTextAreaElement} source
 * @returns {(line: string) => void} Marks the line that was refused.
 */
export function numberLines(source) {
  const gutter = one(document, '.gutter');
  const fewestRows = source.rows;

  /** @param {string | undefined} faulty */
  function draw(faulty) {
    const lines = source.value.split('\n');
    source.rows = Math.max(lines.length + 1, fewestRows);
    gutter.replaceChildren(...lines.map((_, index) => lineNumber(index + 1, faulty)));
  }

  source.addEventListener('input', () => draw(''));
  source.addEventListener('scroll', () => {
    gutter.style.transform = `translateY(${-source.scrollTop}px)`;
  });
  draw(gutter.dataset.faulty);
  return draw;
}
