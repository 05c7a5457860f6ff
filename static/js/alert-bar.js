// The bar at the bottom of the window, which says why a form has not been sent or saved.
import { one } from './dom.js';

const bar = one(document, '#alert-bar');

/** @param {'retrying' | 'unsaved' | 'failed'} name One of the bar's own messages. */
export function showAlert(name) {
  bar.textContent = bar.dataset[name] ?? '';
}

/** @param {import('./sending.js').Problem} problem */
export function showProblem(problem) {
  bar.textContent = problem.message || (bar.dataset.failed ?? '');
  if (problem.code !== 'session-ended') return;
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
