// The in-memory file system. A failed call throws Node's own error.
import { argumentError } from '../core/errors.js';
import { APP_FOLDER, TEMP_FOLDER, host, setup } from '../core/host.js';
import { refuse } from '../core/refusal.js';
import { Buffer } from './buffer.js';
import { dirname, resolve } from './path.js';

/** A file, which has `data`, or a folder, which does not. @typedef {{data?: any}} Entry */

/** @type {Record<string, [errno: number, description: string]>} */
const ERRORS = {
  ENOENT: [-2, 'no such file or directory'],
  EBADF: [-9, 'bad file descriptor'],
  EEXIST: [-17, 'file already exists'],
  ENOTDIR: [-20, 'not a directory'],
  EISDIR: [-21, 'illegal operation on a directory'],
  ENOTEMPTY: [-39, 'directory not empty'],
};

/** The paths whose contents depend on the machine. */
const SYSTEM_PATH = /^\/($|(bin|dev|etc|home|lib|opt|proc|root|sys|usr|var|Users)(\/|$))/;

/** Every file and folder, by its absolute path. @type {Map<string, Entry>} */
export const entries = new Map(['/', '/tmp', TEMP_FOLDER, APP_FOLDER].map((path) => [path, {}]));

/** @param {string} path @returns {string[]} The folders that had to be made, outermost first. */
export function makeFolders(path) {
  if (entries.has(path)) return [];
  const made = [...makeFolders(dirname(path)), path];
  entries.set(path, {});
  return made;
}

const initialFiles = { ...setup.files, [setup.name]: setup.source };
for (const [name, text] of Object.entries(initialFiles)) {
  const isFolder = name.endsWith('/');
  makeFolders(isFolder ? resolve(name) : dirname(resolve(name)));
  if (!isFolder) entries.set(resolve(name), { data: Buffer.from(text) });
}

/** @param {any} path @returns {string} The path as an error message shows it. */
export function pathText(path) {
  if (path?.protocol === 'file:') return decodeURIComponent(path.pathname);
  if (typeof path === 'string' || Buffer.isBuffer(path)) return String(path);
  throw argumentError('path', 'of type string or an instance of Buffer or URL', path);
}

/** @param {unknown} path @returns {string} The absolute path, unless it is refused. */
export function locate(path) {
  // Neither names the file or the folder that is left once the path is resolved.
  const isFileWithSlash = String(path).endsWith('/') && entries.get(resolve(pathText(path)))?.data;
  if (path === '' || isFileWithSlash) refuse('unsupported', `the path '${path}'`);
  const absolute = resolve(pathText(path));
  if (SYSTEM_PATH.test(absolute)) refuse('outside-file', pathText(path));
  return absolute;
}

/**
 * @param {string} code
 * @param {string} syscall
 * @param {unknown[]} paths The path and, for a copy or a move, the destination.
 */
export function systemError(code, syscall, ...paths) {
  const [errno, description] = ERRORS[code];
  const [path, dest] = paths.map(pathText);
  const named = paths.map((each) => ` '${pathText(each)}'`).join(' ->');
  const error = new Error(`${code}: ${description}, ${syscall}${named}`);
  return Object.assign(error, { errno, code, syscall }, paths.length > 0 && { path }, dest && { dest });
}

/** Lets the command line bring in a file that lies beside the program. @param {string} absolute */
export function lookFor(absolute) {
  if (`${absolute}/`.startsWith(`${APP_FOLDER}/`)) host.lookedFor(absolute.slice(APP_FOLDER.length + 1));
}

/** @param {string} absolute @returns {string} */
function whyMissing(absolute) {
  lookFor(absolute);
  let ancestor = dirname(absolute);
  while (!entries.has(ancestor)) ancestor = dirname(ancestor);
  return entries.get(ancestor)?.data ? 'ENOTDIR' : 'ENOENT';
}

/** @param {string} syscall @param {unknown[]} paths @returns {Entry} The first path's entry. */
export function existing(syscall, ...paths) {
  const absolute = locate(paths[0]);
  const entry = entries.get(absolute);
  if (!entry) throw systemError(whyMissing(absolute), syscall, ...paths);
  return entry;
}

/** Puts an entry at the last of the paths. @param {string} syscall @param {Entry} entry @param {unknown[]} paths */
export function putEntry(syscall, entry, ...paths) {
  const absolute = locate(paths.at(-1));
  const folder = entries.get(dirname(absolute));
  if (!folder || folder.data) throw systemError(whyMissing(absolute), syscall, ...paths);
  if (entry.data && entries.has(absolute) && !entries.get(absolute)?.data)
    throw systemError('EISDIR', syscall, ...paths);
  entries.set(absolute, entry);
  return entry;
}

/** @param {string} folder @returns {string[]} */
export const pathsUnder = (folder) => [...entries.keys()].filter((path) => path.startsWith(`${folder}/`));

/**
 * @typedef {object} OpenFile
 * @property {Entry} entry
 * @property {string} path
 * @property {number} position
 * @property {boolean} reads
 * @property {boolean} writes
 * @property {boolean} appends
 */

/** @type {Map<number, OpenFile>} */
export const descriptors = new Map();
let lastDescriptor = 16;

/** @param {unknown} path @param {string} flags @returns {OpenFile} */
export function openFile(path, flags) {
  if (!/^(r|wx?|ax?)\+?$/.test(flags)) refuse('unsupported', `flag '${flags}'`);
  const absolute = locate(path);
  const writes = flags !== 'r';
  if (flags[0] !== 'w' && !entries.has(absolute)) lookFor(absolute);
  if (flags.includes('x') && entries.has(absolute)) throw systemError('EEXIST', 'open', path);
  const entry =
    flags[0] === 'r' || entries.has(absolute)
      ? existing('open', path)
      : putEntry('open', { data: Buffer.alloc(0) }, path);
  if (writes && !entry.data) throw systemError('EISDIR', 'open', path);
  if (flags[0] === 'w') entry.data = Buffer.alloc(0);
  return {
    entry,
    path: absolute,
    position: 0,
    reads: flags[0] === 'r' || flags.endsWith('+'),
    writes,
    appends: flags[0] === 'a',
  };
}

/** @param {OpenFile} file @returns {number} Its new descriptor, which a program cannot predict. */
export function register(file) {
  lastDescriptor++;
  const descriptor = lastDescriptor + 1000 * host.varying(0);
  descriptors.set(descriptor, file);
  return descriptor;
}

/** @param {number} descriptor @param {string} syscall @returns {OpenFile} */
export function opened(descriptor, syscall) {
  if (descriptor < 3) refuse('stream', `fs.${syscall}(${descriptor})`);
  const file = descriptors.get(descriptor);
  if (!file) throw systemError('EBADF', syscall);
  return file;
}
