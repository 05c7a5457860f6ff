// Opens the stepper in place of an example, so that the reader keeps their place in the lesson.
import { closest } from './dom.js';
import { fetchStepper, startStepper } from './stepper.js';

document.addEventListener('click', async (event) => {
  /** @type {HTMLAnchorElement | null} */
  const link = closest(event, '.to-steps');
  const example = link?.closest('.example');
  if (!link || !example || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const stepper = await fetchStepper(link.href).catch(() => location.assign(link.href));
  if (!stepper) return;
  example.querySelector('.stepper')?.remove();
  // The styles hide the program that follows a stepper.
  example.prepend(stepper);
  startStepper(stepper);
  stepper.focus({ preventScroll: true });
  stepper.scrollIntoView();
});
