// Files dropped anywhere on the page become drafts.
import { one } from './dom.js';

/** @type {HTMLFormElement} */
const form = one(document, '#programs');
/** @type {HTMLInputElement} */
const chooser = one(form, '#files');

addEventListener('dragover', (event) => {
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  form.classList.add('over');
});
addEventListener('dragleave', () => form.classList.remove('over'));
addEventListener('drop', (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  chooser.files = event.dataTransfer.files;
  one(form, '.primary').click();
});
