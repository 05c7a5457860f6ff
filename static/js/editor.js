// Saves a draft as it is typed, and shows what the engine makes of it.
import { autosave } from './autosave.js';
import { one } from './dom.js';
import { numberLines } from './gutter.js';
import { pageOf, updateLiveParts } from './live.js';

/** @type {HTMLFormElement} */
const form = one(document, '#editor');
/** @type {HTMLInputElement} */
const version = one(form, '[name=version]');
/** A lesson has none. @type {HTMLTextAreaElement | null} */
const source = form.querySelector('#source');
const markFaulty = source && numberLines(source);

const saver = autosave(form, {
  flag: 'live',
  pause: 300,
  async onReply(response, isLatest) {
    const fresh = await pageOf(response);
    version.value = fresh.querySelector('[name=version]')?.getAttribute('value') ?? version.value;
    if (!isLatest()) return;
    markFaulty?.(fresh.getElementById('findings')?.dataset.faulty ?? '');
    updateLiveParts(fresh);
  },
});

form.addEventListener('input', saver.changed);
addEventListener('beforeunload', (event) => saver.isSaved() || event.preventDefault());
one(form, '[data-without-script]').hidden = true;

if (source) {
  const button = one(form, '#make-slot');
  button.hidden = false;
  button.addEventListener('click', () => {
    const selected = source.value.slice(source.selectionStart, source.selectionEnd);
    source.setRangeText(`/*<*/${selected}/*>*/`);
    source.dispatchEvent(new Event('input', { bubbles: true }));
  });
}
