// Keeps the number of answers on the screen up to date.
import { pageOf, updateLiveParts } from './live.js';

const PERIOD_MS = 1500;

async function refresh() {
  // A lost connection is tried again with the next round.
  await fetch(location.href)
    .then(pageOf)
    .then(updateLiveParts, () => {});
  setTimeout(refresh, PERIOD_MS);
}

if (document.querySelector('[data-live]')) setTimeout(refresh, PERIOD_MS);
