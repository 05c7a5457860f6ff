// Line numbers for the editor, and Ctrl+Enter to run.
import { one } from './dom.js';
import { numberLines } from './gutter.js';

/** @type {HTMLTextAreaElement} */
const source = one(document, '#source');

numberLines(source);
source.addEventListener('keydown', (event) => {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) one(document, '#run').click();
});
