// Running the program's own file, as CommonJS or as an ES module.
import { process } from './emitter.js';
import { topLevel, uncaught } from './endings.js';
import { APP_FOLDER, hide, host, setup } from './host.js';
import { nativeThen, queues } from './queues.js';
import { importing, partial, refuse } from './refusal.js';
import { requireBuiltin } from './require.js';
import { schedule } from './tasks.js';

/** A module's error passes through this many of the loader's promises before it is uncaught. */
const LOADER_STEPS = 4;

const filename = () => `${APP_FOLDER}/${setup.name}`;

/** A shorter loop is simply run; a longer one is taken for endless. */
const SKIPPED_TURNS = { least: 1e5, leastWithResult: 2e7, most: 1e11 };
const MS_PER_TURN = { least: 0.2e-6, most: 10e-6 };

/** The ids of the awaits that have not resumed, by line. @type {Record<number, number[]>} */
const paused = {};

// What `script/syntax.rs` and `script/counting_loops` make the program call.
hide(globalThis, '__loopquiz', {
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
    (paused[line] ??= []).push(schedule('await', line));
    return value;
  },
  /** @param {number} line @param {unknown} value */
  resumes(line, value) {
    host.runs(paused[line].shift() ?? 0);
    return value;
  },
  /**
   * @param {number} turns
   * @param {number} weight How heavy one turn may be.
   * @param {boolean} printsResult
   * @param {string} types Those of the variables that the loop shares with the program.
   */
  skips(turns, weight, printsResult, types) {
    if (/string|bigint|object|function|symbol/.test(types)) return false;
    const skipped =
      turns >= (printsResult ? SKIPPED_TURNS.leastWithResult : SKIPPED_TURNS.least) && turns <= SKIPPED_TURNS.most;
    if (skipped) host.work(turns * MS_PER_TURN.least, turns * weight * MS_PER_TURN.most);
    return skipped;
  },
});

/** @param {Function} body */
export function runCommonJs(body) {
  const exports = {};
  const module = partial('module', {
    id: '.',
    exports,
    filename: filename(),
    path: APP_FOLDER,
    parent: null,
    loaded: false,
  });
  const require = Object.assign((/** @type {string} */ name) => requireBuiltin(name), { main: module });
  process.mainModule = module;
  body.call(exports, exports, partial('require', require), module, filename(), APP_FOLDER);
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
  partial('import.meta', meta);
}

/** No callback has the id 0, so the stepper leaves the task out. */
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
