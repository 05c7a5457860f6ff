// Sends a form after each change, one request at a time, and keeps trying while the server cannot be reached.
import { one } from './dom.js';

const RETRY_MS = 2000;
const TIMEOUT_MS = 20_000;

/** @param {HTMLFormElement} form @returns {URLSearchParams} */
export const fieldsOf = (form) =>
  new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));

/**
 * @param {HTMLFormElement} form
 * @param {object} options
 * @param {string} options.flag The field that tells the server that this is no click.
 * @param {number} options.pause How long after a change to wait for another, in milliseconds.
 * @param {(response: Response, isLatest: () => boolean) => Promise<void> | void} options.onReply
 * @returns {{ changed: () => void, isSaved: () => boolean }}
 */
export function autosave(form, { flag, pause, onReply }) {
  const status = one(document, '.saving');
  let [changes, sent, timer, isFailing, wasRefused] = [0, 0, 0, false, false];
  /** @type {Promise<void> | undefined} */
  let sending;
  /** A browser with no network says that it is offline even to a server on its own machine. */
  let isProbed = false;

  /** @param {'saved' | 'unsaved' | 'refused' | ''} state */
  function show(state) {
    status.dataset.state = state;
    status.textContent = status.dataset[state] ?? '';
  }

  async function send() {
    const [body, upTo] = [fieldsOf(form), changes];
    body.set(flag, 'true');
    try {
      const url = form.getAttribute('action') ?? '';
      const response = await fetch(url, { method: 'POST', body, signal: AbortSignal.timeout(TIMEOUT_MS) });
      if (response.status >= 500) throw new Error(response.statusText);
      await onReply(response, () => changes === upTo);
      [sent, isFailing, wasRefused] = [upTo, false, !response.ok];
      show(!response.ok ? 'refused' : changes === upTo ? 'saved' : '');
    } catch {
      isFailing = true;
      show('unsaved');
    }
    sending = undefined;
    if (sent < changes) schedule(isFailing ? RETRY_MS : pause);
  }

  const flush = () => (sending ??= send());

  /** @param {number} delay */
  function schedule(delay) {
    clearTimeout(timer);
    timer = setTimeout(() => sent < changes && flush(), delay);
  }

  // A button waits for the save before it, and does not leave the page for the browser's "no connection".
  form.addEventListener('submit', async (event) => {
    if (sending || isFailing || (!navigator.onLine && !isProbed)) {
      event.preventDefault();
      await flush();
      isProbed = !isFailing;
      if (isProbed) form.requestSubmit(event.submitter);
    } else {
      [sent, wasRefused] = [changes, false];
    }
  });
  addEventListener('online', () => schedule(0));
  document.addEventListener('visibilitychange', () => sent < changes && flush());

  return {
    changed() {
      changes += 1;
      if (!isFailing) show('');
      schedule(pause);
    },
    isSaved: () => sent === changes && !wasRefused,
  };
}
