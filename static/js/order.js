// Builds an order in the page. Without this script the same buttons send the form to the server.
import { all, closest, one } from './dom.js';
import { enableDragging } from './drag.js';

/** @type {Record<string, number | undefined>} */
const STEP_OF_KEY = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/** @type {HTMLFormElement} */
const form = one(document, '#answer');
/** @type {HTMLButtonElement[]} */
const pool = all(form, '.pool button');
/** @type {HTMLButtonElement} */
const undoButton = one(form, '[value=undo]');
/** @type {HTMLTemplateElement} */
const template = one(form, '#placed-line');
/**
 * The placed lines for the form's draft, as their places in the pool, which are the same in either language.
 * @type {HTMLInputElement}
 */
const draftField = one(form, '#placed');
const list = one(form, '.built ol');
const status = one(form, '.unseen[role=status]');

/** @param {HTMLButtonElement} line A button of the pool. */
const textOf = (line) => line.value.slice('add:'.length);

/** @returns {HTMLButtonElement[]} */
function linesAtStart() {
  if (draftField.value) return JSON.parse(draftField.value).map((/** @type {number} */ index) => pool[index]);
  /** @type {HTMLButtonElement[]} */
  const lines = [];
  for (const field of /** @type {HTMLInputElement[]} */ (all(list, 'input'))) {
    const line = pool.find((button) => textOf(button) === field.value && !lines.includes(button));
    if (line) lines.push(line);
  }
  return lines;
}

/** The pool's buttons that have been placed, in order. */
let placed = linesAtStart();
/** What undoing goes back to. An answer that came with the page is undone line by line. */
const earlier = placed.map((_, count) => placed.slice(0, count));

/**
 * @param {HTMLButtonElement} line
 * @param {number} index
 * @returns {HTMLElement}
 */
function row(line, index) {
  const item = /** @type {HTMLElement} */ (one(template.content, 'li').cloneNode(true));
  one(item, 'input').setAttribute('value', textOf(line));
  one(item, '.text').textContent = textOf(line);
  for (const button of /** @type {HTMLButtonElement[]} */ (all(item, 'button'))) {
    const [action] = button.value.split(':');
    button.value = `${action}:${index}`;
    button.setAttribute('aria-label', button.getAttribute('aria-label') + textOf(line));
    button.disabled = action === 'up' && index === 0;
  }
  return item;
}

function draw() {
  list.replaceChildren(...placed.map(row));
  for (const button of pool) button.disabled = placed.includes(button);
  undoButton.disabled = earlier.length === 0;
}

/**
 * @param {HTMLButtonElement[]} lines
 * @param {string} announcement
 */
function change(lines, announcement) {
  placed = lines;
  draw();
  status.textContent = announcement;
  draftField.value = JSON.stringify(placed.map((line) => pool.indexOf(line)));
  form.dispatchEvent(new Event('input'));
}

/**
 * @param {HTMLButtonElement} line
 * @param {number} index
 */
function place(line, index) {
  earlier.push(placed);
  const lines = placed.filter((other) => other !== line);
  lines.splice(index, 0, line);
  change(lines, `${textOf(line)}: ${status.dataset.placed} ${index + 1}`);
}

/** @param {HTMLButtonElement} line */
function takeOut(line) {
  earlier.push(placed);
  const lines = placed.filter((other) => other !== line);
  change(lines, `${textOf(line)}: ${status.dataset.removed}`);
}

function undo() {
  const previous = earlier.pop();
  if (previous) change(previous, status.dataset.undone ?? '');
}

/**
 * Does what a button of the pool or of the answer stands for.
 * @param {HTMLButtonElement} button
 * @returns {HTMLElement} What the keyboard should go on from.
 */
function press(button) {
  const [action, argument] = button.value.split(':');
  const index = Number(argument);
  const line = placed[index];
  switch (action) {
    case 'add': {
      place(button, placed.length);
      const onward = [...pool.slice(pool.indexOf(button)), ...pool];
      return onward.find((other) => !other.disabled) ?? one(form, '#check');
    }
    case 'remove':
      takeOut(line);
      return line;
    case 'up':
      place(line, index - 1);
      return one(list.children[index - 1], 'button:enabled');
    default:
      undo();
      return button.disabled ? pool[0] : button;
  }
}

/** @param {KeyboardEvent} event An arrow key moves among the lines that are left in the pool. */
function moveFocus(event) {
  const free = pool.filter((button) => !button.disabled);
  const current = free.findIndex((button) => button === event.target);
  const step = STEP_OF_KEY[event.key];
  if (current < 0 || !step || event.altKey) return;
  event.preventDefault();
  free[(current + step + free.length) % free.length].focus();
}

form.addEventListener('click', (event) => {
  /** @type {HTMLButtonElement | null} */
  const button = closest(event, 'button[name=action]');
  if (!button) return;
  event.preventDefault();
  if (button.disabled) return;
  const next = press(button);
  // A tap must not scroll the page away from the finger.
  if (event.detail === 0) next.focus();
});

addEventListener('keydown', (event) => {
  // `code`, since the same key is я in a Cyrillic layout.
  if ((event.ctrlKey || event.metaKey) && event.code === 'KeyZ') undo();
  else moveFocus(event);
});

enableDragging(form, one(form, '.built'), (item, index) => {
  place(item instanceof HTMLButtonElement ? item : placed[[...list.children].indexOf(item)], index);
});

if (draftField.value) draw();
