// Keeps the room's screen, and a voter's phone, up to date until the answer is shown.
import { pageOf, updateLiveParts } from './live.js';

const PERIOD_MS = 2000;

async function refresh() {
  // A lost connection is tried again with the next round.
  const fresh = await fetch(location.href).then(pageOf, () => undefined);
  if (fresh) updateLiveParts(fresh);
  if ((fresh ?? document).querySelector('[data-live]')) setTimeout(refresh, PERIOD_MS);
}

if (document.querySelector('[data-live]')) setTimeout(refresh, PERIOD_MS);
