// Runs first on every page. It keeps what is typed in each posted form, and sends the form in the background.
// Without it, the browser sends the same forms itself.
import { all, closest } from './dom.js';
import { forgetDraft, hasDraft, restoreDraft, saveDraft } from './drafts.js';
import { callOff, submit } from './submitting.js';

/** @type {HTMLFormElement[]} */
const forms = all(document, 'form[method=post]');

/**
 * The button that was pressed last, since Safari 15 does not name it in the submit event.
 * @type {HTMLButtonElement | null}
 */
let pressed = null;

addEventListener('click', (event) => {
  pressed = closest(event, 'button');
  // It names its form's id if it stands outside that form.
  const link = closest(event, '[data-forgets-draft]');
  const form = link?.closest('form') ?? forms.find((each) => each.id && each.id === link?.dataset.forgetsDraft);
  if (form) forgetDraft(form);
});

addEventListener('submit', (event) => {
  const form = forms.find((each) => each === event.target);
  if (!form) return;
  event.preventDefault();
  submit(form, pressed?.form === form ? pressed : undefined);
  pressed = null;
});

for (const form of forms) {
  if (hasDraft(form)) {
    // Or Back would refill the fields from the browser's own memory: over newer values, and for whoever is there now.
    form.setAttribute('autocomplete', 'off');
    restoreDraft(form);
  }
  form.addEventListener('input', () => {
    callOff(form);
    if (hasDraft(form)) saveDraft(form);
  });
}

// A browser may bring a page back from memory although it was told not to store it, even after a sign-out.
addEventListener('pageshow', (event) => {
  if (!event.persisted) return;
  document.body.hidden = true;
  location.reload();
});
