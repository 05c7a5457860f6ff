// Takes the parts marked `data-live` from a fresh copy of the page.
import { all } from './dom.js';

/** @param {Response} response @returns {Promise<Document>} */
export const pageOf = async (response) => new DOMParser().parseFromString(await response.text(), 'text/html');

/** @param {Document} fresh */
export function updateLiveParts(fresh) {
  for (const part of all(document, '[data-live]')) {
    const replacement = fresh.getElementById(part.id);
    if (!replacement || replacement.innerHTML === part.innerHTML) continue;
    if (part.querySelector('input:focus, textarea:focus')) {
      // What is being typed stays, and only new rows are added.
      part.append(...[...replacement.children].slice(part.children.length));
    } else {
      part.replaceChildren(...replacement.childNodes);
    }
  }
}
