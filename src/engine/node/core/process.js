// The members of `process`, apart from `nextTick`, which is in `queues.js`.
import { clock, hrtime } from './clock.js';
import { terminal } from './console.js';
import { process } from './emitter.js';
import { exit } from './endings.js';
import { argumentError } from './errors.js';
import { APP_FOLDER, PLACEHOLDER, defineHidden, host, defineLazy, setup } from './host.js';
import { queueTick } from './queues.js';
import { refuseProperty, partlyModelled, refuse } from './refusal.js';
import { callerLine } from './stack.js';

/** @param {string} name @param {boolean} toStderr */
function outputStream(name, toStderr) {
  const stream = partlyModelled(name, {
    /** @param {unknown} chunk @param {unknown[]} rest */
    write(chunk, ...rest) {
      if (typeof chunk !== 'string' && !(chunk instanceof Uint8Array)) {
        throw argumentError('chunk', 'of type string or an instance of Buffer, TypedArray, or DataView', chunk);
      }
      const text = typeof chunk === 'string' ? chunk : host.load('lib/buffer').Buffer.from(chunk).toString();
      terminal.write(text, toStderr);
      const callback = rest.at(-1);
      if (typeof callback === 'function') queueTick(`${name}.write`, callback, [null]);
      return true;
    },
  });
  terminal.streams[Number(toStderr)] = stream;
  return stream;
}

Object.assign(process, {
  exit,
  hrtime,
  exitCode: undefined,
  env: {},
  title: 'node',
  execArgv: [],
  cwd: () => APP_FOLDER,
  uptime: () => clock.monotonic() / 1000,
  version: `v${PLACEHOLDER}`,
});
defineLazy(process, 'argv', () => [`${APP_FOLDER}/node`, `${APP_FOLDER}/${setup.name}`]);
defineLazy(process, 'stdout', () => outputStream('process.stdout', false));
defineLazy(process, 'stderr', () => outputStream('process.stderr', true));
defineLazy(process, 'pid', () => 4242 + host.varying(callerLine()));
defineLazy(process, 'ppid', () => 4200 + host.varying(callerLine()));
defineLazy(process, 'platform', () => (host.varying(callerLine()) ? 'darwin' : 'linux'));
defineLazy(process, 'arch', () => (host.varying(callerLine()) ? 'arm64' : 'x64'));
defineLazy(process, 'versions', () =>
  partlyModelled('process.versions', {
    node: PLACEHOLDER,
    v8: PLACEHOLDER,
    uv: PLACEHOLDER,
  }),
);
defineHidden(process, 'memoryUsage', () => {
  const bytes = 4e6 + 7654321 * host.varying(callerLine());
  return {
    rss: bytes * 10,
    heapTotal: bytes * 2,
    heapUsed: bytes,
    external: bytes,
    arrayBuffers: bytes,
  };
});
defineHidden(process, Symbol.toStringTag, 'process');
defineHidden(process, '_maxListeners', undefined);
refuseProperty(process, 'stdin', 'stream', 'process.stdin');
partlyModelled('process', process);

// Node's warnings are not graded, so a listener would hear less here than in Node.
const { on } = process;
process.on = process.addListener = (/** @type {string} */ name, /** @type {Function} */ listener) =>
  name === 'warning' || name === 'multipleResolves'
    ? refuse('unsupported', `process.on('${name}')`)
    : on.call(process, name, listener);
