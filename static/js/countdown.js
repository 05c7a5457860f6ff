// The time left for an assignment. It counts from the server's figure, so a wrong clock on the device does not matter.
import { all } from './dom.js';

const LAST_MINUTE = 60;
/** The wait before leaving the page. The server takes answers for five more seconds, and only then closes. */
const GRACE_SECONDS = 6;
const TICK_MS = 500;
const loadedAt = Date.now();

/** @param {number} number */
const twoDigits = (number) => String(Math.floor(number)).padStart(2, '0');

/**
 * A duration as `mm:ss`, or as `h:mm:ss` from an hour up.
 * @param {number} seconds
 * @returns {string}
 */
function formatDuration(seconds) {
  const hours = seconds < 3600 ? '' : `${Math.floor(seconds / 3600)}:`;
  return `${hours}${twoDigits((seconds / 60) % 60)}:${twoDigits(seconds % 60)}`;
}

for (const clock of all(document, '.countdown')) {
  const timer = setInterval(() => {
    const left = Number(clock.dataset.seconds) - Math.floor((Date.now() - loadedAt) / 1000);
    clock.textContent = formatDuration(Math.max(left, 0));
    clock.classList.toggle('wrong', left < LAST_MINUTE);
    if (left <= -GRACE_SECONDS && navigator.onLine) {
      clearInterval(timer);
      location.assign(clock.dataset.then ?? '');
    }
  }, TICK_MS);
}
