// The `crypto` functions that use the pool. Hashes are not computed: only their time matters to the order.
import { requireFunction } from '../core/errors.js';
import { host } from '../core/host.js';
import { partlyModelled, refuse } from '../core/refusal.js';
import { unpredictableBytes } from './buffer.js';
import { pool } from './pool.js';

/** @typedef {[least: number, most: number]} Milliseconds */

const MS_PER_ROUND = [0.0001, 0.005];
/** What a block of scrypt, one of N × r × p, costs in rounds of PBKDF2. */
const ROUNDS_PER_SCRYPT_BLOCK = 1;
const ROUNDS_PER_RANDOM_BYTE = 1 / 1000;

/** @type {Record<string, number>} */
const DIGEST_BYTES = {
  md5: 16,
  sha1: 20,
  sha224: 28,
  sha256: 32,
  sha384: 48,
  sha512: 64,
};

/** @param {number} rounds @returns {Milliseconds} */
const timeOf = (rounds) => [rounds * MS_PER_ROUND[0], rounds * MS_PER_ROUND[1]];

/** @param {number} iterations @param {number} length @param {unknown} digest */
function pbkdf2Time(iterations, length, digest) {
  const bytes =
    DIGEST_BYTES[String(digest).toLowerCase().replace('-', '')] ?? refuse('unsupported', `pbkdf2 with ${digest}`);
  if (!(Number.isInteger(iterations) && iterations > 0 && length >= 0))
    refuse('unsupported', `pbkdf2 with ${iterations} iterations`);
  return timeOf(iterations * Math.ceil(length / bytes));
}

/** @param {any} [options] */
function scryptTime({
  cost = 16384,
  N = cost,
  blockSize = 8,
  r = blockSize,
  parallelization = 1,
  p = parallelization,
} = {}) {
  return timeOf(N * r * p * ROUNDS_PER_SCRYPT_BLOCK);
}

/** @param {string} name @param {Milliseconds} ms @param {number} length @param {any} callback */
function inPool(name, ms, length, callback) {
  requireFunction(callback);
  pool.submit(`crypto.${name}`, { ms }, () => callback(null, unpredictableBytes(length)));
}

/** @param {Milliseconds} ms @param {number} length */
function blocking(ms, length) {
  host.work(...ms);
  return unpredictableBytes(length);
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const functions = {
  pbkdf2: (_password, _salt, iterations, length, digest, callback) =>
    inPool('pbkdf2', pbkdf2Time(iterations, length, digest), length, callback),
  pbkdf2Sync: (_password, _salt, iterations, length, digest) =>
    blocking(pbkdf2Time(iterations, length, digest), length),
  scrypt: (_password, _salt, length, ...rest) => inPool('scrypt', scryptTime(rest.at(-2)), length, rest.at(-1)),
  scryptSync: (_password, _salt, length, options) => blocking(scryptTime(options), length),
  randomBytes(size, callback) {
    const ms = timeOf(size * ROUNDS_PER_RANDOM_BYTE);
    if (callback === undefined) return blocking(ms, size);
    if (size === 0) callback(null, unpredictableBytes(0));
    else inPool('randomBytes', ms, size, callback);
    return undefined;
  },
};

const RANDOM = {
  randomInt: 'random',
  randomUUID: 'random',
  getRandomValues: 'random',
};

export default partlyModelled('crypto', { ...functions, webcrypto: partlyModelled('crypto', {}, RANDOM) }, RANDOM);
