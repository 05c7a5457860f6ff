import { one } from './dom.js';
import { startStepper } from './stepper.js';

const stepper = one(document, '.stepper');

/** Keeps the frame across a reload and a change of language. @param {string} address */
function remember(address) {
  history.replaceState(null, '', address);
  for (const link of document.querySelectorAll('.languages a'))
    link.setAttribute('href', `${address}&lang=${link.getAttribute('lang')}`);
}

startStepper(stepper, remember);
stepper.focus({ preventScroll: true });
// On a phone the whole stepper needs the whole screen.
if (stepper.getBoundingClientRect().bottom > innerHeight && innerWidth < 720) stepper.scrollIntoView();
