// Keeps an open page in step with its sitting, which an instructor may extend, pause or resume at any time.
import { setTimeLeft } from './countdown.js';
import { one } from './dom.js';
import { fetchInTime } from './sending.js';

const PERIOD_MS = 10_000;
/** While the stage is about to change. */
const SHORT_PERIOD_MS = 2000;
/** The longest that a learner can miss of the time after a pause. */
const PAUSED_PERIOD_SECONDS = 4;

/**
 * `Clock` in web/pages/assignment.rs.
 * @typedef {object} Clock
 * @property {string} stage
 * @property {number} seconds
 */

/**
 * @param {string} path
 * @returns {Promise<Clock | undefined>} Nothing if the server did not say.
 */
async function readClock(path) {
  try {
    const response = await fetchInTime(`${path}/clock`);
    return response.ok && !response.redirected ? await response.json() : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Follows the sitting, and goes to the assignment's page when its stage changes.
 * @param {() => boolean} [mayLeave] False while the server has yet to answer a save, and say whether it was in time.
 */
export function followSitting(mayLeave = () => true) {
  const { path = '', stage, seconds } = one(document, '#sitting').dataset;
  if (stage === 'closed') return;

  /** @param {number} secondsLeft */
  function checkLater(secondsLeft) {
    const wait = Math.min(PERIOD_MS, Math.max(SHORT_PERIOD_MS, 1000 * secondsLeft));
    setTimeout(check, wait);
  }

  async function check() {
    const clock = await readClock(path);
    if (clock && clock.stage !== stage && mayLeave()) {
      location.assign(path);
    } else if (clock?.stage === stage) {
      setTimeLeft(clock?.seconds ?? 0);
      checkLater(stage === 'paused' ? PAUSED_PERIOD_SECONDS : (clock?.seconds ?? 0));
    } else {
      checkLater(0);
    }
  }

  checkLater(stage === 'paused' ? PAUSED_PERIOD_SECONDS : Number(seconds));
}
