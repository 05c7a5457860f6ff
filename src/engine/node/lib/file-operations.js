// What each `fs` function does and costs. `fs.js` gives each its sync, callback and promise form.
import { argumentError } from '../core/errors.js';
import { PLACEHOLDER, TEMP_FOLDER } from '../core/host.js';
import { partlyModelled, refuse } from '../core/refusal.js';
import { withholdMessage } from '../core/stack.js';
import { Buffer } from './buffer.js';
import {
  descriptors,
  entries,
  existing,
  locate,
  lookFor,
  makeFolders,
  openFile,
  opened,
  pathsUnder,
  putEntry,
  register,
  systemError,
} from './disk.js';
import { basename, dirname } from './path.js';

/**
 * @typedef {object} Operation
 * @property {(cost: import('./pool.js').Cost, ...args: any[]) => unknown} run Sets the cost if it is not one trip.
 * @property {number} [paths] How many of the first arguments name a file.
 * @property {(...args: any[]) => boolean} [writes]
 */

/** @typedef {import('./disk.js').OpenFile} OpenFile */

const READ_CHUNK = 512 * 1024;
const always = () => true;

/** Reads options, and refuses an unknown one. @param {any} given @param {string[]} known @returns {any} */
export function optionsOf(given, ...known) {
  const options = typeof given === 'string' ? { encoding: given } : (given ?? {});
  const unknown = Object.keys(options).find((key) => options[key] && key !== 'mode' && !known.includes(key));
  return unknown ? refuse('unsupported', `fs option '${unknown}'`) : options;
}

/** @param {unknown} data @param {string} [encoding] */
function bytesOf(data, encoding) {
  if (typeof data === 'string' || data instanceof Uint8Array) return Buffer.from(data, encoding);
  throw argumentError('data', 'of type string or an instance of Buffer, TypedArray, or DataView', data);
}

/** @param {OpenFile} file @param {number} length @param {number | null} [position] */
export function readBytes(file, length, position) {
  if (!file.entry.data) throw systemError('EISDIR', 'read');
  if (!file.reads) throw systemError('EBADF', 'read');
  const positioned = typeof position === 'number' && position >= 0;
  const start = positioned ? position : file.position;
  const bytes = new Buffer(file.entry.data.subarray(start, start + length));
  if (!positioned) file.position += bytes.length;
  return bytes;
}

/** @param {OpenFile} file @param {any} bytes @param {number | null} [position] @returns {number} */
function writeBytes(file, bytes, position) {
  if (!file.writes) throw systemError('EBADF', 'write');
  const old = file.entry.data;
  const start = file.appends ? old.length : (position ?? file.position);
  file.entry.data = Buffer.concat([old], Math.max(old.length, start + bytes.length));
  file.entry.data.set(bytes, start);
  if (typeof position !== 'number') file.position = start + bytes.length;
  return bytes.length;
}

/** @param {string} defaultFlag @returns {Operation} */
const wholeFileWrite = (defaultFlag) => ({
  writes: always,
  run(cost, path, data, options) {
    const { encoding, flag = defaultFlag } = optionsOf(options, 'encoding', 'flag');
    const bytes = bytesOf(data, encoding);
    const byDescriptor = typeof path === 'number';
    writeBytes(byDescriptor ? opened(path, 'write') : openFile(path, flag), bytes);
    if (!byDescriptor) Object.assign(cost, { trips: 3, tripsSince26_8: 1 });
  },
});

/** @param {import('./disk.js').Entry} entry */
function statsOf({ data }) {
  const stats = {
    isFile: () => Boolean(data),
    isDirectory: () => !data,
    isSymbolicLink: () => false,
  };
  return partlyModelled('fs.Stats', Object.assign(stats, { size: data?.length ?? PLACEHOLDER }));
}

/** @param {string} syscall @returns {Operation} */
const stat = (syscall) => ({
  run(_, path, options) {
    optionsOf(options);
    if (options?.throwIfNoEntry === false && !operations.exists.run({}, path)) return undefined;
    return statsOf(existing(syscall, path));
  },
});

/** @param {string} absolute */
function removeTree(absolute) {
  for (const path of [absolute, ...pathsUnder(absolute)]) entries.delete(path);
}

/** @type {Record<string, Operation>} */
export const operations = {
  readFile: {
    run(cost, path, options) {
      const { encoding, flag = 'r' } = optionsOf(options, 'encoding', 'flag');
      const byDescriptor = typeof path === 'number';
      const file = byDescriptor ? opened(path, 'fstat') : openFile(path, flag);
      const reads = Math.ceil((file.entry.data?.length ?? 0) / READ_CHUNK) || 1;
      if (byDescriptor) cost.trips = 1 + reads;
      else Object.assign(cost, { trips: 3 + reads, tripsSince26_8: reads > 1 ? 2 + reads : 1 });
      if (!file.entry.data) {
        // Node 26 names the folder in this message and earlier lines do not.
        const error = systemError('EISDIR', 'read');
        withholdMessage(error);
        throw error;
      }
      const bytes = readBytes(file, Infinity);
      return encoding ? bytes.toString(encoding) : bytes;
    },
  },
  writeFile: wholeFileWrite('w'),
  appendFile: wholeFileWrite('a'),
  stat: stat('stat'),
  lstat: stat('lstat'),
  fstat: { run: (_, descriptor) => statsOf(opened(descriptor, 'fstat').entry) },
  access: {
    run(_, path, mode) {
      if (mode & 1) refuse('unsupported', 'X_OK');
      existing('access', path);
    },
  },
  exists: {
    run(_, path) {
      if (!entries.has(locate(path))) lookFor(locate(path));
      return entries.has(locate(path));
    },
  },
  readdir: {
    run(_, path, options) {
      optionsOf(options, 'encoding');
      const folder = locate(path);
      if (folder === TEMP_FOLDER || folder === '/tmp') refuse('outside-file', 'os.tmpdir()');
      lookFor(folder);
      if (existing('scandir', path).data) throw systemError('ENOTDIR', 'scandir', path);
      return pathsUnder(folder)
        .filter((each) => dirname(each) === folder)
        .map((each) => basename(each))
        .sort();
    },
  },
  mkdir: {
    writes: always,
    run(cost, path, options) {
      const { recursive } = optionsOf(typeof options === 'object' ? options : {}, 'recursive');
      const present = entries.get(locate(path));
      if (present && (present.data || !recursive)) throw systemError('EEXIST', 'mkdir', path);
      if (!recursive) {
        putEntry('mkdir', {}, path);
        return undefined;
      }
      const made = makeFolders(locate(path));
      cost.trips = made.length ? 2 * made.length - 1 : 2;
      return made[0];
    },
  },
  unlink: {
    writes: always,
    run(_, path) {
      if (!existing('unlink', path).data) throw systemError('EISDIR', 'unlink', path);
      entries.delete(locate(path));
    },
  },
  rmdir: {
    writes: always,
    run(_, path, options) {
      optionsOf(options);
      if (existing('rmdir', path).data) throw systemError('ENOTDIR', 'rmdir', path);
      if (pathsUnder(locate(path)).length) throw systemError('ENOTEMPTY', 'rmdir', path);
      entries.delete(locate(path));
    },
  },
  rm: {
    writes: always,
    run(cost, path, options) {
      const { force, recursive } = optionsOf(options, 'force', 'recursive');
      const present = operations.exists.run({}, path);
      if (force && !present) {
        cost.trips = 2;
        return;
      }
      if (!existing('lstat', path).data && !recursive) refuse('unsupported', 'fs.rm(folder)');
      cost.trips = 3;
      removeTree(locate(path));
    },
  },
  rename: {
    paths: 2,
    writes: always,
    run(_, from, to) {
      const source = locate(from);
      const target = locate(to);
      putEntry('rename', existing('rename', from, to), from, to);
      if (source === target) return;
      for (const path of pathsUnder(source)) entries.set(target + path.slice(source.length), entries.get(path) ?? {});
      removeTree(source);
    },
  },
  copyFile: {
    paths: 2,
    writes: always,
    run(_, from, to, mode) {
      const { data } = existing('copyfile', from, to);
      if (!data || mode) refuse('unsupported', data ? 'fs.copyFile(from, to, mode)' : 'fs.copyFile(folder)');
      putEntry('copyfile', { data }, from, to);
    },
  },
  open: {
    writes: (_path, flags) => (flags ?? 'r')[0] !== 'r',
    run: (_, path, flags) => register(openFile(path, flags ?? 'r')),
  },
  close: {
    paths: 0,
    run(_, descriptor) {
      opened(descriptor, 'close');
      descriptors.delete(descriptor);
    },
  },
  read: {
    // It moves the descriptor's position, so two at once could swap their data.
    writes: (_descriptor, _buffer, _offset, _length, position) => typeof position !== 'number',
    run(_, descriptor, buffer, offset, length, position) {
      if (!(buffer instanceof Uint8Array) || typeof offset === 'object') refuse('unsupported', 'fs.read(fd, options)');
      const bytes = readBytes(opened(descriptor, 'read'), length ?? buffer.length - (offset ?? 0), position);
      buffer.set(bytes, offset);
      return bytes.length;
    },
  },
  write: {
    writes: always,
    run(_, descriptor, data, ...rest) {
      const file = opened(descriptor, 'write');
      if (typeof data === 'string') return writeBytes(file, bytesOf(data, rest[1]), rest[0]);
      const [offset = 0, length = Infinity, position] = rest;
      return writeBytes(file, bytesOf(data).subarray(offset, offset + length), position);
    },
  },
};
