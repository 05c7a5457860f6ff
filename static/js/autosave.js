// Saves a form on the server after each change, one request at a time.
import { hideAlert, showProblem, showRetrying } from './alert-bar.js';
import { one } from './dom.js';
import { forgetDraft } from './drafts.js';
import { bodyOf, postUntilAnswered } from './sending.js';
import { isSubmitting, submitOnlyAfter } from './submitting.js';

const SAVE_BUTTON = { name: 'action', value: 'save' };
/** How long after a change to wait for another. */
const PAUSE_MS = 250;

/**
 * Takes a kept form out of the page's address. It is older than a save, and a reload would bring it back.
 * @param {HTMLFormElement} form
 */
function forgetKeptForm(form) {
  const here = new URL(location.href);
  if (!here.searchParams.has('form')) return;
  here.searchParams.delete('form');
  history.replaceState(null, '', here);
  one(form, '[name=from]').setAttribute('value', here.pathname + here.search);
}

/**
 * Starts saving a form. If it is marked `data-unsaved`, it is saved at once.
 * @param {HTMLFormElement} form
 * @param {(reply: import('./sending.js').Reply, isLatest: () => boolean) => void} [onReply]
 * @returns {() => boolean} Whether the server has all of the form.
 */
export function autosave(form, onReply) {
  const status = one(document, '.saving');
  let changes = 0;
  let changesSaved = 0;
  let timer = 0;
  /**
   * The save that is under way.
   * @type {Promise<void> | undefined}
   */
  let saving;

  /** @returns {Promise<boolean>} Whether more has changed meanwhile. */
  async function saveOnce() {
    const changesSent = changes;
    const isLatest = () => changes === changesSent;
    // It retries with the same body, since a save whose reply was lost may have been stored.
    const body = bodyOf(form, SAVE_BUTTON);
    const reply = (await postUntilAnswered(form, body, (problem) => showRetrying('unsaved', problem))) ?? {};
    if (reply.problem) {
      showProblem(reply.problem);
    } else {
      hideAlert();
      changesSaved = changesSent;
      forgetKeptForm(form);
    }
    if (changesSaved === changes) {
      forgetDraft(form);
      status.textContent = status.dataset.saved ?? '';
    }
    onReply?.(reply, isLatest);
    return !isLatest();
  }

  function save() {
    if (saving || changesSaved === changes) return;
    // A button sends all of the form itself.
    if (isSubmitting()) return saveSoon();
    saving = saveOnce().then((hasChanged) => {
      saving = undefined;
      if (hasChanged) saveSoon();
    });
  }

  function saveSoon() {
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  }

  function noteChange() {
    changes += 1;
    status.textContent = '';
    saveSoon();
  }

  form.addEventListener('input', noteChange);
  // Leaving the tab saves at once. Coming back tries a refused save again: the user may have signed in elsewhere.
  document.addEventListener('visibilitychange', save);
  addEventListener('focus', save);
  submitOnlyAfter(form, async () => saving);
  if ('unsaved' in form.dataset) noteChange();
  return () => changesSaved === changes;
}
