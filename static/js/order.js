// Builds an order in the page. Without this script the same buttons send the form to the server.
import { all, closest, one } from './dom.js';
import { enableDragging } from './drag.js';

/** @type {HTMLFormElement} */
const form = one(document, '#answer');
/** @type {HTMLButtonElement[]} */
const pool = all(form, '.pool button');
/** @type {HTMLButtonElement} */
const undoButton = one(form, '[name=undo]');
/** @type {HTMLTemplateElement} */
const template = one(form, '#placed-line');
const list = one(form, '.built ol');
const status = one(form, '[role=status]');

/** The pool's buttons that have been placed, in order. @type {HTMLButtonElement[]} */
let placed = [];
for (const { value } of /** @type {HTMLInputElement[]} */ (all(list, 'input'))) {
  placed.push(...pool.filter((button) => button.value === value && !placed.includes(button)).slice(0, 1));
}
/** A draft that came with the page is undone line by line. */
const earlier = placed.map((_, count) => placed.slice(0, count));

/** @param {HTMLButtonElement} source @param {number} index */
function row({ value }, index) {
  const item = /** @type {HTMLElement} */ (one(template.content, 'li').cloneNode(true));
  one(item, 'input').setAttribute('value', value);
  one(item, '.text').textContent = value;
  for (const button of /** @type {HTMLButtonElement[]} */ (all(item, 'button'))) {
    button.value = String(index);
    button.ariaLabel += value;
    button.disabled = button.name === 'up' && index === 0;
  }
  return item;
}

/** @param {HTMLButtonElement[]} lines @param {string} announcement */
function show(lines, announcement) {
  placed = lines;
  list.replaceChildren(...placed.map(row));
  for (const button of pool) button.disabled = placed.includes(button);
  undoButton.disabled = earlier.length === 0;
  status.textContent = announcement;
  form.dispatchEvent(new Event('input'));
}

/** @param {HTMLButtonElement} line @param {number} [index] Left out to return the line to the pool. */
function move(line, index) {
  earlier.push(placed);
  const others = placed.filter((other) => other !== line);
  if (index === undefined) show(others, `${line.value}: ${status.dataset.removed}`);
  else show(others.toSpliced(index, 0, line), `${line.value}: ${status.dataset.placed} ${index + 1}`);
}

function undo() {
  const previous = earlier.pop();
  if (previous) show(previous, status.dataset.undone ?? '');
}

/** @param {HTMLButtonElement} button @returns {HTMLElement | undefined} What the keyboard should go on from. */
function press(button) {
  const index = Number(button.value);
  const line = placed[index];
  switch (button.name) {
    case 'add': {
      move(button, placed.length);
      const from = pool.indexOf(button);
      return [...pool.slice(from), ...pool].find((other) => !other.disabled) ?? one(form, '#check');
    }
    case 'remove':
      move(line);
      return line;
    case 'up':
      move(line, index - 1);
      return one(list.children[index - 1], 'button:enabled');
    default:
      undo();
      return button.disabled ? pool[0] : button;
  }
}

form.addEventListener('click', (event) => {
  /** @type {HTMLButtonElement | null} */
  const button = closest(event, 'button[name]');
  if (!button) return;
  event.preventDefault();
  if (button.disabled) return;
  const next = press(button);
  // A tap must not scroll the page away from the finger.
  if (event.detail === 0) next?.focus();
});

addEventListener('keydown', (event) => {
  // `code`, since the same key is я in a Cyrillic layout.
  if ((event.ctrlKey || event.metaKey) && event.code === 'KeyZ') return undo();
  const free = pool.filter((button) => !button.disabled);
  const current = free.findIndex((button) => button === event.target);
  const offset = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  if (current < 0 || !offset || event.altKey) return;
  event.preventDefault();
  free.at((current + offset) % free.length)?.focus();
});

enableDragging(form, one(form, '.built'), (item, index) => {
  move(item instanceof HTMLButtonElement ? item : placed[[...list.children].indexOf(item)], index);
});
