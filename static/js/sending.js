// Requests to the server that are made again while it cannot be reached.
import { findFileProblem } from './uploads.js';

/**
 * `ScriptProblem` in web/forms.
 * @typedef {object} Problem
 * @property {string} code
 * @property {string} message
 * @property {boolean} is_passing Whether sending the same again may well work.
 * @property {string | null} [csrf]
 */

/**
 * `ScriptReply` in web/forms.
 * @typedef {object} Reply
 * @property {string | null} [location]
 * @property {number | null} [version]
 * @property {string | null} [will_count]
 * @property {Problem | null} [problem]
 */

const TIMEOUT_MS = 30_000;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 5000;
/** What a proxy says while the server behind it is down. */
const GATEWAY_STATUSES = [502, 503, 504];

/**
 * `fetch`, but it gives up on a server that does not answer.
 * @param {string} address
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
export function fetchInTime(address, options) {
  const request = new AbortController();
  // A file on a slow line takes as long as it takes.
  if (!(options?.body instanceof FormData)) setTimeout(() => request.abort(), TIMEOUT_MS);
  return fetch(address, { ...options, signal: request.signal });
}

/**
 * What a form would send, with one more field for its button.
 * @param {HTMLFormElement} form
 * @param {{ name: string, value: string }} [button]
 * @returns {FormData | URLSearchParams}
 */
export function bodyOf(form, button) {
  const fields = new FormData(form);
  if (button?.name) fields.append(button.name, button.value);
  // Leaving keeps only what was typed, so a file that cannot be sent must not stand in its way.
  if (form.enctype === 'multipart/form-data' && button?.name !== 'leave') return fields;
  const texts = new URLSearchParams();
  for (const [name, value] of fields) {
    if (typeof value === 'string') texts.append(name, value);
  }
  return texts;
}

/**
 * A form's address. `form.action` would be the button of that name.
 * @param {HTMLFormElement} form
 */
export const targetOf = (form) => form.getAttribute('action') ?? '';

/**
 * @param {HTMLFormElement} form
 * @param {FormData | URLSearchParams} body
 * @returns {Promise<Reply>}
 */
async function postOnce(form, body) {
  const fileProblem = body instanceof FormData && (await findFileProblem(body));
  if (fileProblem) return { problem: { code: fileProblem, message: '', is_passing: false } };

  /** @param {boolean} isPassing */
  const failure = (isPassing) => ({ problem: { code: 'no-reply', message: '', is_passing: isPassing } });
  try {
    const response = await fetchInTime(targetOf(form), {
      method: 'POST',
      body,
      headers: { accept: 'application/json' },
    });
    if (response.headers.get('content-type') === 'application/json') return await response.json();
    return failure(GATEWAY_STATUSES.includes(response.status));
  } catch {
    return failure(true);
  }
}

/**
 * Posts a form. If the browser has had a new session since the page was opened, it posts again with the new token.
 * @param {HTMLFormElement} form
 * @param {FormData | URLSearchParams} body
 * @returns {Promise<Reply>}
 */
async function post(form, body) {
  const reply = await postOnce(form, body);
  const token = reply.problem?.csrf;
  if (!token) return reply;
  for (const field of document.querySelectorAll('[name=csrf]')) field.setAttribute('value', token);
  body.set('csrf', token);
  return postOnce(form, body);
}

/**
 * Waits for about this long, so that a whole class does not retry at once, or until the network is back.
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function pause(milliseconds) {
  return new Promise((resolve) => {
    setTimeout(resolve, milliseconds * (0.5 + Math.random()));
    addEventListener('online', () => resolve(), { once: true });
  });
}

/**
 * Posts the same body until the server takes or refuses it.
 * @param {HTMLFormElement} form
 * @param {FormData | URLSearchParams} body
 * @param {(problem: Problem) => void} onFailure Called before each pause.
 * @param {() => boolean} [isWanted] Asked after each pause.
 * @returns {Promise<Reply | undefined>} Nothing if it was no longer wanted.
 */
export async function postUntilAnswered(form, body, onFailure, isWanted = () => true) {
  for (let wait = FIRST_PAUSE_MS; isWanted(); wait = Math.min(2 * wait, LONGEST_PAUSE_MS)) {
    const reply = await post(form, body);
    if (!reply.problem?.is_passing) return reply;
    onFailure(reply.problem);
    await pause(wait);
  }
  return undefined;
}
