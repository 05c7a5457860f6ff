// An assignment's terms: tries exist only where feedback comes at once.
import { all, one } from './dom.js';

/** @type {HTMLSelectElement} */
const feedback = one(document, '#withholds_feedback');

function showWhatApplies() {
  for (const part of all(document, '[data-if-withheld]')) part.hidden = part.dataset.ifWithheld !== feedback.value;
}

feedback.addEventListener('input', showWhatApplies);
showWhatApplies();
