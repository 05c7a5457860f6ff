import { clock, hrtime } from './clock.js';
import { terminal } from './console.js';
import { process } from './emitter.js';
import { exit } from './endings.js';
import { argumentError } from './errors.js';
import { APP_FOLDER, PLACEHOLDER, hide, host, lazy, setup } from './host.js';
import { queueTick } from './queues.js';
import { forbid, partial, refuse } from './refusal.js';
import { callerLine } from './stack.js';

/** @param {string} name @param {boolean} toStderr */
function outputStream(name, toStderr) {
  return (terminal.streams[Number(toStderr)] = partial(name, {
    /** @param {unknown} chunk @param {unknown[]} rest */
    write(chunk, ...rest) {
      if (typeof chunk !== 'string' && !(chunk instanceof Uint8Array)) {
        throw argumentError('chunk', 'of type string or an instance of Buffer, TypedArray, or DataView', chunk);
      }
      terminal.write(
        typeof chunk === 'string' ? chunk : host.load('lib/buffer').Buffer.from(chunk).toString(),
        toStderr,
      );
      const callback = rest.at(-1);
      if (typeof callback === 'function') queueTick(`${name}.write`, callback, [null]);
      return true;
    },
  }));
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
lazy(process, 'argv', () => [`${APP_FOLDER}/node`, `${APP_FOLDER}/${setup.name}`]);
lazy(process, 'stdout', () => outputStream('process.stdout', false));
lazy(process, 'stderr', () => outputStream('process.stderr', true));
lazy(process, 'pid', () => 4242 + host.varying(callerLine()));
lazy(process, 'ppid', () => 4200 + host.varying(callerLine()));
lazy(process, 'platform', () => (host.varying(callerLine()) ? 'darwin' : 'linux'));
lazy(process, 'arch', () => (host.varying(callerLine()) ? 'arm64' : 'x64'));
lazy(process, 'versions', () =>
  partial('process.versions', {
    node: PLACEHOLDER,
    v8: PLACEHOLDER,
    uv: PLACEHOLDER,
  }),
);
hide(process, 'memoryUsage', () => {
  const bytes = 4e6 + 7654321 * host.varying(callerLine());
  return {
    rss: bytes * 10,
    heapTotal: bytes * 2,
    heapUsed: bytes,
    external: bytes,
    arrayBuffers: bytes,
  };
});
hide(process, Symbol.toStringTag, 'process');
hide(process, '_maxListeners', undefined);
forbid(process, 'stdin', 'stream', 'process.stdin');
partial('process', process);

// Node's warnings are not graded, so a listener would hear less here than in Node.
const { on } = process;
process.on = process.addListener = (/** @type {string} */ name, /** @type {Function} */ listener) =>
  name === 'warning' || name === 'multipleResolves'
    ? refuse('unsupported', `process.on('${name}')`)
    : on.call(process, name, listener);
