// The page of the stepper. Its address names the frame, which so survives a reload and a change of language.
import { all, one } from './dom.js';
import { startStepper } from './stepper.js';

/** How long a frame stays before it goes into the address. Safari throws after 100 changes in 30 seconds. */
const ADDRESS_PAUSE_MS = 500;
/** The width below which the styles lay the stepper out for a phone. */
const PHONE_WIDTH_PX = 720;

const stepper = one(document, '.stepper');
let addressTimer = 0;

/**
 * Points the language links at a frame at once, and the address bar after a pause.
 * @param {string} address
 */
function remember(address) {
  for (const link of all(document, '.languages a')) {
    link.setAttribute('href', `${address}&lang=${link.lang}`);
  }
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, '', address), ADDRESS_PAUSE_MS);
}

startStepper(stepper, remember);
stepper.focus({ preventScroll: true });
// On a phone the whole stepper needs the whole screen.
if (stepper.getBoundingClientRect().bottom > innerHeight && innerWidth < PHONE_WIDTH_PX) stepper.scrollIntoView();
