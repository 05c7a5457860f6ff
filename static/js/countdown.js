// The time left for an assignment. It counts from the server's figure, so a wrong clock on the device does not matter.
import { all } from './dom.js';

const LAST_MINUTE = 60;
/** The wait before leaving the page. The server takes answers for five more seconds, and only then closes. */
const GRACE_SECONDS = 6;
const TICK_MS = 500;

/** When each countdown reaches zero, by the device's clock. */
const ends = new Map(all(document, '.countdown').map((clock) => [clock, endAfter(Number(clock.dataset.seconds))]));

/** @param {number} seconds */
function endAfter(seconds) {
  return Date.now() + 1000 * seconds;
}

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

/** @param {number} seconds What the server now says is left. */
export function setTimeLeft(seconds) {
  for (const clock of ends.keys()) ends.set(clock, endAfter(seconds));
}

setInterval(() => {
  for (const [clock, end] of ends) {
    const left = Math.ceil((end - Date.now()) / 1000);
    clock.textContent = formatDuration(Math.max(left, 0));
    clock.classList.toggle('wrong', left < LAST_MINUTE);
    if (clock.dataset.then && left <= -GRACE_SECONDS && navigator.onLine) {
      ends.delete(clock);
      location.assign(clock.dataset.then);
    }
  }
}, TICK_MS);
