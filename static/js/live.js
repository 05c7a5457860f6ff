// Takes the parts marked `data-live` from a fresh copy of the page.
import { all } from './dom.js';
import { fetchInTime } from './sending.js';

/**
 * One of the site's pages, or nothing if something else came: a proxy's error, say, or the sign-in page.
 * @param {string} address
 * @returns {Promise<Document | undefined>}
 */
export async function fetchPage(address) {
  try {
    const response = await fetchInTime(address);
    if (response.redirected || response.status >= 500) return undefined;
    return new DOMParser().parseFromString(await response.text(), 'text/html');
  } catch {
    return undefined;
  }
}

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
