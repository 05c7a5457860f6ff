// The `path` module, as on Linux.
import { argumentError } from '../core/errors.js';
import { APP_FOLDER } from '../core/host.js';
import { partlyModelled } from '../core/refusal.js';

/** @param {unknown} path @returns {string} */
function checked(path) {
  if (typeof path !== 'string') throw argumentError('path', 'of type string', path);
  return path;
}

/** @param {string} path */
const isAbsolute = (path) => checked(path).startsWith('/');
/** @param {string} path */
const withoutEndSlash = (path) => checked(path).replace(/(?<=.)\/+$/, '');

/** @param {string} path @returns {string} */
function normalize(path) {
  const root = isAbsolute(path) ? '/' : '';
  const kept = [];
  for (const part of path.split('/')) {
    if (part === '..' && kept.length && kept.at(-1) !== '..') kept.pop();
    else if (part && part !== '.' && !(part === '..' && root)) kept.push(part);
  }
  const joined = root + kept.join('/') || '.';
  return path.endsWith('/') && joined !== '/' ? `${joined}/` : joined;
}

/** @param {string[]} parts */
const join = (...parts) => normalize(parts.filter(checked).join('/'));

/** @param {string[]} parts @returns {string} */
export function resolve(...parts) {
  const all = [APP_FOLDER, ...parts];
  return withoutEndSlash(join(...all.slice(all.findLastIndex(isAbsolute))));
}

/** @param {string} path @returns {string} */
export function dirname(path) {
  const trimmed = withoutEndSlash(path);
  const slash = trimmed.lastIndexOf('/');
  return slash < 0 ? '.' : trimmed.slice(0, slash) || '/';
}

/** @param {string} path @param {string} [suffix] @returns {string} */
export function basename(path, suffix) {
  const name = withoutEndSlash(path).split('/').at(-1) ?? '';
  return suffix && name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
}

/** @param {string} path @returns {string} */
function extname(path) {
  const name = basename(path);
  const dot = name.lastIndexOf('.');
  return dot > 0 && name !== '..' ? name.slice(dot) : '';
}

/** @param {string} path */
function parse(path) {
  const base = basename(path);
  const ext = extname(path);
  const dir = withoutEndSlash(path).includes('/') ? dirname(path) : '';
  return {
    root: isAbsolute(path) ? '/' : '',
    dir,
    base,
    ext,
    name: base.slice(0, base.length - ext.length),
  };
}

/** @param {string} path @returns {string[]} The names along its absolute form. */
const namesIn = (path) => resolve(path).split('/').filter(Boolean);

/** @param {string} from @param {string} to @returns {string} */
function relative(from, to) {
  const source = namesIn(from);
  const target = namesIn(to);
  let shared = 0;
  while (shared < source.length && source[shared] === target[shared]) shared++;
  return [...source.slice(shared).fill('..'), ...target.slice(shared)].join('/');
}

export default partlyModelled('path', {
  sep: '/',
  delimiter: ':',
  isAbsolute,
  normalize,
  join,
  resolve,
  dirname,
  basename,
  extname,
  parse,
  relative,
});
