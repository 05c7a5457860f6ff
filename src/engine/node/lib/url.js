// Only `file:` URLs, which ES modules need to find their data files.
import { partial, refuse } from '../core/refusal.js';
import { dirname, resolve } from './path.js';

const SCHEME = 'file://';

export class URL {
  /** @param {unknown} input @param {unknown} [base] */
  constructor(input, base) {
    const [target, start] = [String(input), String(base ?? input)];
    if (!start.startsWith(SCHEME) || /^(?!file:)\w+:|[?#]/.test(target)) refuse('unsupported', 'URL');
    this.protocol = 'file:';
    this.pathname = resolve(dirname(`${start.slice(SCHEME.length)}x`), target.replace(SCHEME, ''));
    this.href = SCHEME + this.pathname;
    partial('URL', this);
  }

  toString() {
    return this.href;
  }
}

/** @param {unknown} url @returns {string} */
export const fileURLToPath = (url) => decodeURIComponent(new URL(url).pathname);

export default partial('url', {
  URL,
  fileURLToPath,
  pathToFileURL: (/** @type {string} */ path) => new URL(SCHEME + resolve(path)),
});
