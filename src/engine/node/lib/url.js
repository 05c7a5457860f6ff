// `URL` and the `url` module, for `file:` URLs only. ES modules need them to find their data files.
import { partlyModelled, refuse } from '../core/refusal.js';
import { dirname, resolve } from './path.js';

const SCHEME = 'file://';

export class URL {
  /** @param {unknown} input @param {unknown} [base] */
  constructor(input, base) {
    const target = String(input);
    const start = String(base ?? input);
    if (!start.startsWith(SCHEME) || /^(?!file:)\w+:|[?#]/.test(target)) refuse('unsupported', 'URL');
    this.protocol = 'file:';
    this.pathname = resolve(dirname(`${start.slice(SCHEME.length)}x`), target.replace(SCHEME, ''));
    this.href = SCHEME + this.pathname;
    partlyModelled('URL', this);
  }

  toString() {
    return this.href;
  }
}

/** @param {unknown} url @returns {string} */
export const fileURLToPath = (url) => decodeURIComponent(new URL(url).pathname);

export default partlyModelled('url', {
  URL,
  fileURLToPath,
  pathToFileURL: (/** @type {string} */ path) => new URL(SCHEME + resolve(path)),
});
