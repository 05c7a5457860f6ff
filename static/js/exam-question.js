// A question of an assignment: each change to its answer is saved, and its clock follows the server's.
import { autosave } from './autosave.js';
import { all, one } from './dom.js';
import { forgetDraft, markDraftSent } from './drafts.js';
import { fetchPage, updateLiveParts } from './live.js';
import { followSitting } from './sitting-clock.js';
import { isSubmitting } from './submitting.js';

/** @type {HTMLFormElement} */
const form = one(document, '#answer');
/** After these this page cannot go on, and the one that the server names says why. */
const FINAL_PROBLEMS = ['answered-elsewhere', 'exercise-changed', 'too-late', 'assignment-paused'];
let isRefused = false;

/** @param {string} which A `WillCount` of classes/work. */
async function showWhatCounts(which) {
  const cases = all(document, '[data-will-count]');
  const isNew = cases.some((each) => each.dataset.willCount === which && each.hidden);
  for (const each of cases) each.hidden = each.dataset.willCount !== which;
  if (!isNew || which !== 'earlier') return;
  const fresh = await fetchPage(location.pathname);
  if (fresh) updateLiveParts(fresh);
}

/** @param {import('./sending.js').Reply} reply */
function onReply({ location: destination, problem, will_count: willCount }) {
  isRefused = Boolean(problem);
  if (willCount) showWhatCounts(willCount);
  if (!destination || (problem && !FINAL_PROBLEMS.includes(problem.code))) return;
  // A change that the learner is told did not count must not come back if the sitting is reopened.
  if (problem?.code === 'too-late') forgetDraft(form);
  else markDraftSent(form);
  location.assign(destination);
}

const isSaved = 'autosave' in form.dataset ? autosave(form, onReply) : () => true;
followSitting(() => (isSaved() || isRefused) && !isSubmitting());
