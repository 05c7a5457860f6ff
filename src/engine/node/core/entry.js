// Running the program's own file, as CommonJS or as an ES module.
import { process } from './emitter.js';
import { topLevel, uncaught } from './endings.js';
import { APP_FOLDER, defineHidden, host, setup } from './host.js';
import { nativeThen, queues } from './queues.js';
import { importing, partlyModelled, refuse } from './refusal.js';
import { requireBuiltin } from './require.js';
import { schedule } from './tasks.js';

/** How many of the loader's promises a module's error passes through before it is uncaught. */
const LOADER_STEPS = 4;

const filename = () => `${APP_FOLDER}/${setup.name}`;

/** The lengths of counting loops that are skipped. A shorter one is simply run; a longer one is taken for endless. */
const SKIPPED_ITERATIONS = { least: 1e5, leastWithResult: 2e7, most: 1e11 };
const MS_PER_ITERATION = { least: 0.2e-6, most: 10e-6 };

/** The ids of the awaits that have not resumed, by line. @type {Record<number, number[]>} */
const paused = {};

// What `script/prepare.rs` and `script/counting_loops` make the program call.
defineHidden(globalThis, '__loopquiz', {
  /** @param {string} name @param {number} line @param {string[]} members */
  import(name, line, members) {
    importing.line = line;
    const exports = requireBuiltin(name);
    /** @type {Record<string, unknown>} */
    const wholes = { __proto__: null, default: exports, '*': Object.create(exports, { default: { value: exports } }) };
    const values = members.map(
      (member) => wholes[member] ?? exports[member] ?? refuse('unsupported', `${name}.${member}`),
    );
    importing.line = 0;
    return values;
  },
  /** @param {number} line @param {unknown} value */
  awaits(line, value) {
    paused[line] ??= [];
    paused[line].push(schedule('await', line));
    return value;
  },
  /** @param {number} line @param {unknown} value */
  resumes(line, value) {
    host.runs(paused[line].shift() ?? 0);
    return value;
  },
  /**
   * Whether to skip a counting loop. If so, its time is counted as work.
   * @param {number} iterations
   * @param {number} weight How heavy one iteration may be.
   * @param {boolean} printsResult
   * @param {string} types Those of the variables that the loop shares with the program.
   */
  skips(iterations, weight, printsResult, types) {
    if (/string|bigint|object|function|symbol/.test(types)) return false;
    const least = printsResult ? SKIPPED_ITERATIONS.leastWithResult : SKIPPED_ITERATIONS.least;
    const skipped = iterations >= least && iterations <= SKIPPED_ITERATIONS.most;
    if (skipped) host.work(iterations * MS_PER_ITERATION.least, iterations * weight * MS_PER_ITERATION.most);
    return skipped;
  },
});

/** @param {Function} body */
export function runCommonJs(body) {
  const exports = {};
  const module = partlyModelled('module', {
    id: '.',
    exports,
    filename: filename(),
    path: APP_FOLDER,
    parent: null,
    loaded: false,
  });
  const require = Object.assign((/** @type {string} */ name) => requireBuiltin(name), { main: module });
  process.mainModule = module;
  body.call(exports, exports, partlyModelled('require', require), module, filename(), APP_FOLDER);
  module.loaded = true;
}

/** @param {object} meta */
export function describeModule(meta) {
  Object.assign(meta, {
    url: `file://${filename()}`,
    filename: filename(),
    dirname: APP_FOLDER,
    main: true,
  });
  partlyModelled('import.meta', meta);
}

/** Marks a microtask as the loader's own. No callback has the id 0, so the stepper leaves it out. */
const loaderStep = () => host.runs(0);

/** @param {Promise<unknown>} evaluated The module's body has run up to its first `await`. */
export function finishModule(evaluated) {
  topLevel.awaiting = true;
  /** @type {Promise<unknown>} */
  let chain = evaluated;
  for (let step = 1; step < LOADER_STEPS; step++) {
    chain = nativeThen.call(chain, loaderStep, (error) => {
      loaderStep();
      throw error;
    });
  }
  const finish = () => {
    loaderStep();
    topLevel.awaiting = false;
  };
  nativeThen.call(chain, finish, (error) => {
    finish();
    uncaught(error, 'unhandledRejection');
  });
  queues.afterModuleBody();
}
