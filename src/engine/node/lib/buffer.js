// `Buffer`, with its common methods and encodings.
import { argumentError } from '../core/errors.js';
import { defineHidden, host } from '../core/host.js';
import { INSPECT, refuseProperty, partlyModelled, refuse } from '../core/refusal.js';
import { callerLine } from '../core/stack.js';

const SHOWN_BYTES = 50;

/** @param {Uint8Array} bytes @returns {string} */
function toLatin1(bytes) {
  let text = '';
  for (let start = 0; start < bytes.length; start += 8192) {
    text += String.fromCharCode.apply(null, /** @type {any} */ (bytes.subarray(start, start + 8192)));
  }
  return text;
}

/** @param {string} text @returns {Uint8Array} */
const fromLatin1 = (text) => Uint8Array.from(text, (char) => char.charCodeAt(0));

const Bytes = /** @type {any} */ (Uint8Array);
const latin1 = { encode: fromLatin1, decode: toLatin1 };
/** @type {Record<string, {encode(text: string): Uint8Array, decode(bytes: any): string}>} */
const CODECS = {
  utf8: {
    encode: (text) => new Uint8Array(host.encodeUtf8(text.toWellFormed())),
    decode: (bytes) => host.decodeUtf8(toLatin1(bytes)),
  },
  hex: {
    encode: (text) => Bytes.fromHex(text.match(/^(?:[\da-f]{2})*/i)?.[0]),
    decode: (bytes) => bytes.toHex(),
  },
  base64: {
    encode: (text) => Bytes.fromBase64(text),
    decode: (bytes) => bytes.toBase64(),
  },
  ascii: {
    encode: fromLatin1,
    decode: (bytes) => toLatin1(bytes.map((/** @type {number} */ byte) => byte & 127)),
  },
  latin1,
  binary: latin1,
};

/** @param {string} [encoding] */
const codec = (encoding) =>
  CODECS[(encoding ?? 'utf8').toLowerCase().replace('-', '')] ?? refuse('unsupported', `'${encoding}'`);

/** @type {any} */
export const Buffer = class Buffer extends Uint8Array {
  /** @param {any} value @param {any} [encoding] */
  static from(value, encoding) {
    if (typeof value === 'string') return new Buffer(codec(encoding).encode(value));
    if (typeof value === 'object' && value) return new Buffer(value);
    throw argumentError(
      'first',
      'of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object',
      value,
    );
  }

  /** @param {number} size @param {any} [fill] */
  static alloc(size, fill = 0) {
    const buffer = new Buffer(size);
    if (typeof fill === 'number') return buffer.fill(fill);
    const pattern = Buffer.from(fill);
    return buffer.map((_, index) => pattern[index % pattern.length]);
  }

  /** @param {number} size */
  static allocUnsafe(size) {
    return unpredictableBytes(size);
  }

  /** @param {Uint8Array[]} parts @param {number} [length] */
  static concat(parts, length = parts.reduce((sum, part) => sum + part.length, 0)) {
    const joined = new Buffer(length);
    let offset = 0;
    for (const part of parts) {
      joined.set(part.subarray(0, length - offset), offset);
      offset = Math.min(offset + part.length, length);
    }
    return joined;
  }

  static isBuffer = (/** @type {unknown} */ value) => value instanceof Buffer;
  static byteLength = (/** @type {any} */ value, /** @type {string} */ encoding) => Buffer.from(value, encoding).length;

  /** @param {string} [encoding] @param {number} [start] @param {number} [end] */
  toString(encoding, start, end) {
    return codec(encoding).decode(this.subarray(start, end));
  }

  toJSON() {
    return { type: 'Buffer', data: [...this] };
  }

  /** @param {Uint8Array} other */
  equals(other) {
    return this.length === other.length && this.every((byte, index) => byte === other[index]);
  }

  /** @param {number} [start] @param {number} [end] @returns {any} */
  slice(start, end) {
    return this.subarray(start, end);
  }

  [INSPECT]() {
    const hidden = this.length - SHOWN_BYTES;
    const shown = this.toString('hex', 0, SHOWN_BYTES).replace(/..(?!$)/g, '$& ');
    if (hidden <= 0) return `<Buffer ${shown}>`;
    return `<Buffer ${shown} ... ${hidden} more byte${hidden > 1 ? 's' : ''}>`;
  }
};

const OTHER_METHODS = 'write copy compare includes indexOf lastIndexOf swap16 swap32 swap64';
const NUMBER_TYPES =
  'Int8 UInt8 Int16BE Int16LE UInt16BE UInt16LE Int32BE Int32LE UInt32BE UInt32LE FloatBE FloatLE DoubleBE DoubleLE';
const NUMBER_METHODS = NUMBER_TYPES.split(' ').flatMap((type) => [`read${type}`, `write${type}`]);
for (const name of [...OTHER_METHODS.split(' '), ...NUMBER_METHODS]) {
  refuseProperty(Buffer.prototype, name, 'unsupported', `Buffer.${name}`);
}
defineHidden(Buffer, 'compare', () => refuse('unsupported', 'Buffer.compare'));

/**
 * Bytes that differ from run to run, so that the engine notices if the output depends on them.
 * @param {number} size
 * @returns {any}
 */
export function unpredictableBytes(size) {
  return new Buffer(size).fill(host.varying(callerLine()) ? 0xab : 0x31);
}

export default partlyModelled('buffer', { Buffer });
