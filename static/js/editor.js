// Saves a draft as it is typed, and shows what the engine makes of it.
import { autosave } from './autosave.js';
import { all, closest, one } from './dom.js';
import { saveDraft } from './drafts.js';
import { numberLines } from './gutter.js';
import { fetchPage, updateLiveParts } from './live.js';
import { pause } from './sending.js';
import { isSubmitting } from './submitting.js';

/** How long to wait before asking again for a preview that did not come. */
const RETRY_MS = 2000;

/** @type {HTMLFormElement} */
const form = one(document, '#editor');
/** @type {HTMLInputElement} */
const version = one(form, '[name=version]');
/**
 * A lesson has none.
 * @type {HTMLTextAreaElement | null}
 */
const source = form.querySelector('#source');
const markFaulty = source && numberLines(source);

/**
 * Shows the preview of what has been saved, or the way out of a conflict.
 * @param {import('./sending.js').Reply} reply
 * @param {() => boolean} isLatest
 */
async function showPreview(reply, isLatest) {
  if (reply.version) version.value = String(reply.version);
  // What was typed meanwhile now follows the new version. With the old one, a reload would show a false conflict.
  if (!isLatest()) return saveDraft(form);
  if (reply.problem && reply.problem.code !== 'draft-changed') return;

  const fresh = await fetchPreview(reply.location ?? location.pathname, isLatest);
  if (!fresh || !isLatest()) return;
  markFaulty?.(fresh.getElementById('findings')?.dataset.faulty ?? '');
  updateLiveParts(fresh);
}

/**
 * Asks for a page until it comes, or until more has been typed.
 * @param {string} address
 * @param {() => boolean} isLatest
 * @returns {Promise<Document | undefined>}
 */
async function fetchPreview(address, isLatest) {
  while (isLatest()) {
    const fresh = await fetchPage(address);
    if (fresh) return fresh;
    await pause(RETRY_MS);
  }
  return undefined;
}

/** @param {HTMLSelectElement} kind */
function showFieldsOf(kind) {
  for (const fields of all(form, '[data-kind]')) fields.hidden = fields.dataset.kind !== kind.value;
}

/** @param {HTMLTextAreaElement} program */
function makeSlotOfSelection(program) {
  const selected = program.value.slice(program.selectionStart, program.selectionEnd);
  program.setRangeText(`/*<*/${selected}/*>*/`);
  program.dispatchEvent(new Event('input', { bubbles: true }));
}

const isSaved = autosave(form, showPreview);
let isGivenUp = false;
form.addEventListener('click', (event) => {
  isGivenUp = Boolean(closest(event, '[data-forgets-draft]'));
});
// Closing the tab would lose its draft too.
addEventListener('beforeunload', (event) => {
  if (!isSaved() && !isSubmitting() && !isGivenUp) event.preventDefault();
});
one(form, '[data-without-script]').hidden = true;

if (source) {
  /** @type {HTMLSelectElement} */
  const kind = one(form, '#kind');
  kind.addEventListener('input', () => showFieldsOf(kind));
  showFieldsOf(kind);

  const slotButton = one(form, '#make-slot');
  slotButton.hidden = false;
  slotButton.addEventListener('click', () => makeSlotOfSelection(source));
}
