// Keeps a half-built answer in the address, so that a reload loses nothing. In an assignment it also saves each move.
import { autosave, fieldsOf } from './autosave.js';
import './countdown.js';
import { one } from './dom.js';

const ANSWER_FIELDS = ['line', 'text', 'ending', 'choice', 'time'];
/** Browsers and proxies cut longer addresses short. */
const LONGEST_QUERY = 7000;

/** @type {HTMLFormElement} */
const form = one(document, '#answer');
const saving = /** @type {HTMLElement | null} */ (form.querySelector('[data-autosave]'))?.dataset.autosave;

/** @param {string} query */
const keepInAddress = (query) => history.replaceState(null, '', location.pathname + (query && `?${query}`));

const saver =
  saving &&
  autosave(form, {
    flag: 'save',
    pause: 250,
    onReply(response, isLatest) {
      // From here on the server's copy is the newer one.
      if (response.ok && isLatest()) keepInAddress('');
    },
  });

form.addEventListener('input', () => {
  const query = String(new URLSearchParams([...fieldsOf(form)].filter(([name]) => ANSWER_FIELDS.includes(name))));
  keepInAddress(query.length < LONGEST_QUERY ? query : '');
  if (saver) saver.changed();
});

const cameUnsaved = ANSWER_FIELDS.some((name) => new URLSearchParams(location.search).has(name));
if (saver && (cameUnsaved || saving === 'now')) saver.changed();
