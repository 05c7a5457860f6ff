// `fs.createReadStream` in flowing mode. Each tick here stands where Node's streams queue one.
import { EventEmitter } from '../core/emitter.js';
import { queueTick } from '../core/queues.js';
import { refuseProperty, refuse } from '../core/refusal.js';
import { Buffer } from './buffer.js';
import { descriptors, opened, pathText } from './disk.js';
import { runInPool } from './file-jobs.js';
import { operations, optionsOf, readBytes } from './file-operations.js';
import { withoutStack } from './fs.js';

const API = 'fs.createReadStream';

/** @type {import('./file-operations.js').Operation} */
const readChunk = {
  run: (_, fd, length, position) => readBytes(opened(fd, 'read'), length, position),
};

/** @param {Uint8Array} bytes @returns {number} How many bytes at the end begin a character without finishing it. */
function unfinishedUtf8(bytes) {
  for (let back = 1; back <= Math.min(3, bytes.length); back++) {
    const size = Math.clz32(~(bytes[bytes.length - back] << 24));
    if (size !== 1) return size > back ? back : 0;
  }
  return 0;
}

class ReadStream extends EventEmitter {
  /** @type {number | null} */
  fd = null;
  bytesRead = 0;
  destroyed = false;
  closed = false;
  readableEnded = false;

  #options;
  #heldBytes = Buffer.alloc(0);
  #flowing = false;
  /** @type {unknown} */
  #failure;
  #isOpen = false;
  #reading = false;
  #atEnd = false;
  /**
   * The rest of `destroy`, held back until the open or the read under way is over.
   * @type {(() => void) | undefined}
   */
  #whenIdle;

  /** @param {unknown} path @param {unknown} options */
  constructor(path, options) {
    super();
    this.path = pathText(path);
    this.#options = {
      highWaterMark: 65536,
      start: 0,
      end: Infinity,
      ...optionsOf(options, 'encoding', 'highWaterMark', 'start', 'end', 'flags'),
    };
    queueTick('internal', () =>
      runInPool(API, operations.open, [path, this.#options.flags], (error, fd) => this.#opened(error, fd)),
    );
  }

  get pending() {
    return this.fd === null;
  }

  /** @param {Error | null} error @param {number} fd */
  #opened(error, fd) {
    queueTick('internal', () => {
      this.#isOpen = true;
      if (error) this.#failure ??= withoutStack(error);
      if (this.destroyed) this.#whenIdle?.();
      else if (error) this.destroy(error);
      else if (this.#flowing) this.#readSoon();
    });
    if (error) return;
    this.fd = fd;
    this.emit('open', fd);
    this.emit('ready');
  }

  #readSoon() {
    queueTick('internal', () => this.#read());
  }

  #read() {
    const { highWaterMark, start, end } = this.#options;
    if (!this.#isOpen || this.#reading || this.#atEnd || this.destroyed) return;
    const position = start + this.bytesRead;
    const length = Math.min(highWaterMark, end + 1 - position);
    if (length <= 0) {
      this.#atEnd = true;
      queueTick('internal', () => this.#endSoon());
      return;
    }
    this.#reading = true;
    runInPool(API, readChunk, [this.fd, length, position], (error, bytes) => {
      this.#reading = false;
      if (this.destroyed) this.#whenIdle?.();
      else if (error) this.destroy(withoutStack(error));
      else this.#received(bytes);
    });
  }

  /** @param {any} bytes */
  #received(bytes) {
    this.bytesRead += bytes.length;
    this.#atEnd = bytes.length === 0;
    const chunk = this.#options.encoding ? this.#decode(bytes) : bytes;
    if (chunk.length) this.emit('data', chunk);
    if (this.#atEnd) this.#endSoon();
    else this.#readSoon();
  }

  /** @param {any} bytes @returns {string} */
  #decode(bytes) {
    const { encoding } = this.#options;
    if (encoding === 'base64') refuse('unsupported', `${API} with base64`);
    const all = Buffer.concat([this.#heldBytes, bytes]);
    const whole = all.length - (bytes.length && /^utf/i.test(encoding) ? unfinishedUtf8(all) : 0);
    this.#heldBytes = all.subarray(whole);
    return all.toString(encoding, 0, whole);
  }

  #endSoon() {
    if (this.destroyed) return;
    queueTick(API, () => {
      this.readableEnded = true;
      this.emit('end');
      this.destroy();
    });
  }

  /** @param {string} name @param {Function} listener */
  on(name, listener) {
    if (['readable', 'pause', 'resume'].includes(name)) refuse('stream', `stream.on('${name}')`);
    super.on(name, listener);
    return name === 'data' ? this.resume() : this;
  }

  resume() {
    if (this.#flowing) return this;
    this.#flowing = true;
    this.#readSoon();
    return this;
  }

  /** @param {string} encoding */
  setEncoding(encoding) {
    this.#options.encoding = encoding;
    return this;
  }

  /** @param {unknown} [error] */
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this.#failure ??= error;
    const announce = () => {
      this.closed = true;
      queueTick(API, () => {
        if (this.#failure) this.emit('error', this.#failure);
        this.emit('close');
      });
    };
    this.#whenIdle = () => {
      if (this.fd !== null && descriptors.has(this.fd)) runInPool(API, operations.close, [this.fd], announce);
      else announce();
      this.fd = null;
    };
    if (this.#isOpen && !this.#reading) this.#whenIdle();
    return this;
  }

  /** @param {unknown} [callback] */
  close(callback) {
    if (callback) refuse('stream', 'stream.close(callback)');
    this.destroy();
  }
}
ReadStream.prototype.addListener = ReadStream.prototype.on;
const OTHER_METHODS = 'pipe unpipe read pause isPaused unshift push toArray map forEach iterator';
for (const name of OTHER_METHODS.split(' ')) {
  refuseProperty(ReadStream.prototype, name, 'stream', `stream.${name}`);
}
Object.defineProperty(ReadStream.prototype, Symbol.asyncIterator, {
  get: () => refuse('stream', 'for await (… of stream)'),
});

/** @param {unknown} path @param {unknown} [options] */
export const createReadStream = (path, options) => new ReadStream(path, options);
