// Sends a form whose button was pressed, and goes where the server says. The page stays until the server has answered.
import { hideAlert, showProblem, showRetrying } from './alert-bar.js';
import { forgetAllDrafts, forgetDraft, markDraftSent } from './drafts.js';
import { bodyOf, postUntilAnswered, targetOf } from './sending.js';

/**
 * @typedef {object} Submission
 * @property {HTMLFormElement} form
 * @property {boolean} isWaiting Whether it is held up, and so can still be replaced or called off.
 */

/** How long the next page may take before this one works again. */
const LEAVING_MS = 5000;

/**
 * The one under way.
 * @type {Submission | undefined}
 */
let current;
/**
 * What each form waits for before it is sent.
 * @type {Map<HTMLFormElement, () => Promise<void>>}
 */
const preconditions = new Map();

/**
 * @param {HTMLFormElement} form
 * @param {() => Promise<void>} precondition
 */
export function submitOnlyAfter(form, precondition) {
  preconditions.set(form, precondition);
}

/** Whether a form is being sent, or has been and the page is being left. */
export const isSubmitting = () => current !== undefined;

/** @param {Submission | undefined} submission */
function setCurrent(submission) {
  current = submission;
  document.body.classList.toggle('sending', isSubmitting());
}

/**
 * Stops trying to send a form whose fields have changed since, and so are not what its button was pressed for.
 * @param {HTMLFormElement} form
 */
export function callOff(form) {
  if (current?.form !== form || !current.isWaiting) return;
  setCurrent(undefined);
  hideAlert();
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement} [button]
 */
export async function submit(form, button) {
  if (current && !current.isWaiting) return;
  const submission = { form, isWaiting: true };
  const isWanted = () => current === submission;
  setCurrent(submission);
  await preconditions.get(form)?.();
  if (!isWanted()) return;

  submission.isWaiting = false;
  /** @param {import('./sending.js').Problem} problem */
  const onFailure = (problem) => {
    submission.isWaiting = true;
    if (isWanted()) showRetrying('retrying', problem);
  };
  const reply = await postUntilAnswered(form, bodyOf(form, button), onFailure, isWanted);
  if (!reply || !isWanted()) return;

  if (reply.location) {
    hideAlert();
    settleDraft(form, reply, button);
    goTo(new URL(reply.location, location.href), form);
  } else {
    setCurrent(undefined);
    if (reply.problem) showProblem(reply.problem);
  }
}

/**
 * Forgets the draft of a form that has been carried out.
 * @param {HTMLFormElement} form
 * @param {import('./sending.js').Reply} reply
 * @param {HTMLButtonElement} [button]
 */
function settleDraft(form, { problem }, button) {
  const hasFailed = problem && problem.code !== 'unconfirmed';
  if (hasFailed || button?.name === 'leave') {
    markDraftSent(form);
  } else if ('forgetsDrafts' in form.dataset) {
    forgetAllDrafts();
  } else {
    forgetDraft(form);
  }
}

/**
 * @param {URL} destination
 * @param {HTMLFormElement} form
 */
function goTo(destination, form) {
  // As after a redirect, the fragment of the form's address carries over.
  destination.hash ||= new URL(targetOf(form), location.href).hash;

  const keptForm = destination.searchParams.get('form');
  if (keptForm && destination.pathname !== location.pathname) {
    // So that Back shows what was typed.
    const here = new URL(location.href);
    here.searchParams.set('form', keptForm);
    history.replaceState(null, '', here);
  }

  const isSamePage = destination.pathname === location.pathname && destination.search === location.search;
  // Back must not lead to a page that its own form has used up.
  if ('usesUpPage' in form.dataset && !keptForm) location.replace(destination);
  else location.assign(destination);
  // A new fragment alone loads nothing.
  if (isSamePage && destination.hash) location.reload();
  // The user may stop the loading, and the page must then work on.
  setTimeout(() => setCurrent(undefined), LEAVING_MS);
}
