// What is typed in a form stays in the tab's own storage until the server has taken it.
//
// A posted form has a draft if it has an id. A draft never holds a password. An account's draft returns only to that
// account, while a guest's follows them through signing in.
import { all, one } from './dom.js';

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

/**
 * @typedef {object} Draft
 * @property {Record<string, string | boolean>} values
 * @property {boolean} isSent Whether the server has kept the same as a form; see web/forms/kept.rs.
 */

const CONTROLS = 'input:not([type=hidden], [type=password], [type=file], [readonly]), [data-keep], select, textarea';
const GUEST = '';
/** The key under which the storage names the form that the server kept last. */
const LAST_KEPT = 'last-kept';
const account = document.body.dataset.account ?? GUEST;
const showsKeptForm = 'hasKeptForm' in document.body.dataset;

/**
 * Uses the storage, which may be switched off or full. The form works without it.
 * @template T
 * @param {(storage: Storage) => T} use
 * @returns {T | undefined}
 */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

/**
 * `data-about` tells apart what one address asks at different times, such as the questions of a quiz.
 * @param {HTMLFormElement} form
 * @param {string} owner
 */
const keyOf = (form, owner) => JSON.stringify([owner, location.pathname, form.id, form.dataset.about]);

/**
 * @param {Control} control
 * @returns {control is HTMLInputElement}
 */
const isTickable = (control) => control.type === 'checkbox' || control.type === 'radio';

/**
 * A form's controls, each under a name that it will have on a fresh copy of the page too.
 * @param {HTMLFormElement} form
 * @returns {Map<string, Control>}
 */
function controlsOf(form) {
  /** @type {Control[]} */
  const controls = all(form, CONTROLS);
  const named = new Map();
  for (const control of controls.filter((each) => !each.matches(':disabled'))) {
    let name = control.id || (isTickable(control) ? `${control.name}=${control.value}` : control.name);
    while (named.has(name)) name += '+';
    named.set(name, control);
  }
  return named;
}

/** @param {Control} control */
const valueOf = (control) => (isTickable(control) ? control.checked : control.value);

/** @param {HTMLFormElement} form */
export const hasDraft = (form) => Boolean(form.id) && !('noDraft' in form.dataset);

/**
 * @param {HTMLFormElement} form
 * @param {boolean} [isSent]
 */
export function saveDraft(form, isSent = false) {
  const values = Object.fromEntries([...controlsOf(form)].map(([name, control]) => [name, valueOf(control)]));
  /** @type {Draft} */
  const draft = { values, isSent };
  withStorage((storage) => storage.setItem(keyOf(form, account), JSON.stringify(draft)));
}

/** @param {HTMLFormElement} form */
export function forgetDraft(form) {
  for (const owner of [account, GUEST]) withStorage((storage) => storage.removeItem(keyOf(form, owner)));
}

/**
 * @param {HTMLFormElement} form
 * @returns {Draft | undefined}
 */
function findDraft(form) {
  const stored = withStorage((storage) => storage.getItem(keyOf(form, account)) ?? storage.getItem(keyOf(form, GUEST)));
  return stored ? JSON.parse(stored) : undefined;
}

/** @param {HTMLFormElement} form */
export function markDraftSent(form) {
  if (findDraft(form)) saveDraft(form, true);
  withStorage((storage) => storage.setItem(LAST_KEPT, form.id));
}

/**
 * Whether the server has filled in this form. A page with several forms gets only one of them back.
 * @param {HTMLFormElement} form
 */
const isFilledByServer = (form) => showsKeptForm && withStorage((storage) => storage.getItem(LAST_KEPT)) === form.id;

/**
 * Whether this account has a draft on some page under this path.
 * @param {string} path
 */
export function hasDraftsUnder(path) {
  const start = JSON.stringify([account, path]).slice(0, -'"]'.length);
  return withStorage((storage) => Object.keys(storage).some((key) => key.startsWith(start))) ?? false;
}

export function forgetAllDrafts() {
  withStorage((storage) => storage.clear());
}

/**
 * Puts a form's draft back in its fields. If that changes any, the form is marked `data-unsaved`.
 * @param {HTMLFormElement} form
 */
export function restoreDraft(form) {
  const draft = findDraft(form);
  // The server's copy is the better one: it is in the page's language, and knows of any conflict.
  if (!draft || (draft.isSent && isFilledByServer(form))) return;

  const changed = [...controlsOf(form)].filter(([name, control]) => {
    return name in draft.values && draft.values[name] !== valueOf(control);
  });
  // A newer version under the same text is nothing to restore.
  if (changed.every(([, control]) => control.name && control.type === 'hidden')) return;
  for (const [name, control] of changed) {
    if (isTickable(control)) control.checked = Boolean(draft.values[name]);
    else control.value = String(draft.values[name]);
    control.closest('details')?.setAttribute('open', '');
  }
  form.dataset.unsaved = '';
  if (!('restoresQuietly' in form.dataset)) announceRestored(form);
}

/** @param {HTMLFormElement} form */
function announceRestored(form) {
  /** @type {HTMLTemplateElement} */
  const template = one(document, '#restored');
  const notice = /** @type {HTMLElement} */ (one(template.content, 'p').cloneNode(true));
  one(notice, 'button').addEventListener('click', () => {
    forgetDraft(form);
    location.reload();
  });
  form.prepend(notice);
}
