// The bar at the bottom of the window, which says why a form has not been sent or saved.
import { one } from './dom.js';

/** The problems that signing in solves. */
const SIGNED_OUT_CODES = ['session-ended', 'sign-in-needed'];

const bar = one(document, '#alert-bar');

/**
 * Says that a form will be sent again, with the cause if the server has named one.
 * @param {'retrying' | 'unsaved'} name One of the bar's own messages, for a server that does not answer.
 * @param {import('./sending.js').Problem} problem
 */
export function showRetrying(name, problem) {
  bar.textContent = problem.message ? `${problem.message} ${bar.dataset.willRetry}` : (bar.dataset[name] ?? '');
}

/** @param {import('./sending.js').Problem} problem */
export function showProblem(problem) {
  const ownMessage = bar.getAttribute(`data-${problem.code}`) ?? bar.dataset.failed ?? '';
  bar.textContent = problem.message || ownMessage;
  if (!SIGNED_OUT_CODES.includes(problem.code)) return;
  // In a tab of its own, so that this page can go on from where it is.
  const link = document.createElement('a');
  link.href = '/sign-in';
  link.target = '_blank';
  link.textContent = bar.dataset.signIn ?? '';
  bar.append(' ', link);
}

export function hideAlert() {
  bar.textContent = '';
}
