// Marks each shelf of exercises on which something is ticked, so that it shows while the shelf is closed.
import { all } from './dom.js';

for (const shelf of all(document, '.shelf')) {
  const mark = () => shelf.classList.toggle('chosen', Boolean(shelf.querySelector('input:checked')));
  shelf.addEventListener('input', mark);
  mark();
}
