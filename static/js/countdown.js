// Counts from the seconds that the server gave, so a wrong clock on the device does not matter.
import { all } from './dom.js';

const LAST_MINUTE = 60;
/** The server takes answers for five more seconds, and only then shows the assignment as closed. */
const GRACE_SECONDS = 6;
const loadedAt = Date.now();

/** @param {number} number */
const twoDigits = (number) => String(Math.floor(number)).padStart(2, '0');

for (const clock of all(document, '.countdown')) {
  const timer = setInterval(() => {
    const left = Number(clock.dataset.seconds) - Math.floor((Date.now() - loadedAt) / 1000);
    const shown = Math.max(left, 0);
    const hours = shown < 3600 ? '' : `${Math.floor(shown / 3600)}:`;
    clock.textContent = `${hours}${twoDigits((shown / 60) % 60)}:${twoDigits(shown % 60)}`;
    clock.classList.toggle('wrong', shown < LAST_MINUTE);
    if (left <= -GRACE_SECONDS && navigator.onLine) {
      clearInterval(timer);
      location.assign(clock.dataset.then ?? '');
    }
  }, 500);
}
