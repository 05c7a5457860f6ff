// Fetches the explanation of a wrong answer, if it was not ready when the page was drawn.
import { fetchPage, updateLiveParts } from './live.js';

const FIRST_PAUSE_MS = 700;
const LONGEST_PAUSE_MS = 30000;

/** @param {number} pause How long it waited. The pauses grow, since a whole exam may be waiting. */
async function refresh(pause) {
  const fresh = await fetchPage(location.href);
  const isReady = fresh?.getElementById('reasons')?.hasAttribute('data-live') === false;
  if (fresh && isReady) {
    updateLiveParts(fresh);
    return;
  }
  const next = Math.min(2 * pause, LONGEST_PAUSE_MS);
  setTimeout(refresh, next, next);
}

setTimeout(refresh, FIRST_PAUSE_MS, FIRST_PAUSE_MS);
