// The shelves of the assignment form. An exam is offered personal variants first, as planning/picker.rs has it.
import { all, one } from './dom.js';

/** @type {HTMLFormElement} */
const form = one(document, '#plan');
const picker = one(form, '#picker');
/** @type {HTMLDetailsElement} */
const variants = one(picker, '#variants');

/** @param {HTMLElement} shelf */
const hasTicked = (shelf) => Boolean(shelf.querySelector('input:checked'));

/** Marks each shelf on which something is ticked, so that it shows while the shelf is closed. */
function markChosen() {
  for (const shelf of all(picker, '.shelf')) shelf.classList.toggle('chosen', hasTicked(shelf));
}

function describesExam() {
  const fields = new FormData(form);
  return String(fields.get('minutes') ?? '').trim() !== '' || fields.get('withholds_feedback') === 'true';
}

function arrange() {
  const isExam = describesExam();
  const wasExam = picker.firstElementChild === variants;
  if (isExam === wasExam) return;
  if (isExam) picker.prepend(variants);
  else picker.append(variants);
  variants.open = isExam || hasTicked(variants);
  for (const note of all(form, '[data-for-exam]')) note.hidden = !isExam;
}

for (const update of [markChosen, arrange]) {
  form.addEventListener('input', update);
  update();
}
