// Keeps the room's screen, and a voter's phone, up to date until the answer is shown.
import { fetchPage, updateLiveParts } from './live.js';

const PERIOD_MS = 2000;
const live = document.querySelector('[data-live]');

/** @param {string} id The part of the page that changes. */
async function refresh(id) {
  const fresh = await fetchPage(location.href);
  if (fresh) updateLiveParts(fresh);
  // Only the part itself can say that it is final. Whatever else came, the next round tries again.
  const isFinal = fresh?.getElementById(id)?.hasAttribute('data-live') === false;
  if (!isFinal) setTimeout(refresh, PERIOD_MS, id);
}

if (live) setTimeout(refresh, PERIOD_MS, live.id);
