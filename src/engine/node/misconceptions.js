// The misconceptions, each as a change to one rule of the simulated Node. Nothing here is loaded for
// a faithful run. `teaching/misconceptions.rs` has the list.
import { clock } from './core/clock.js';
import { terminal } from './core/console.js';
import { process } from './core/emitter.js';
import { queues, reportRejections, runMicrotasks, runTick, runTicks } from './core/queues.js';
import { runMicrotask } from './core/tasks.js';
import { timers } from './core/timers.js';
import { pool } from './lib/pool.js';

/** @typedef {'setTimeout' | 'setImmediate'} Scheduler */
/**
 * What a scheduler does instead. `run` calls the program's callback, and `real` is the original scheduler.
 * @typedef {(run: () => void, delay: number, real: (run: () => void) => any) => any} Replacement
 */

const globals = /** @type {any} */ (globalThis);
/** As in `script/clock.rs`. */
const BUSY_WAIT_READS = 200;

/** @param {any} object @param {string} key @param {(original: any) => Function} change */
function wrap(object, key, change) {
  object[key] = change(object[key]);
}

/** @param {Scheduler} name @param {Replacement} replacement */
function replace(name, replacement) {
  const original = /** @type {Function} */ (timers[name]);
  globals[name] = timers[name] = (/** @type {Function} */ callback, /** @type {any[]} */ ...args) => {
    const delay = name === 'setTimeout' ? Number(args.shift()) || 0 : 0;
    return replacement(
      () => callback(...args),
      delay,
      (run) => original(run, delay),
    );
  };
}

/**
 * Keeps hold of scheduled callbacks, and returns a function that runs them out of turn.
 * @param {Scheduler} name
 */
function watch(name) {
  /** @type {{handle: any, run: () => void, delay: number}[]} */
  const all = [];
  replace(name, (run, delay, real) => {
    const handle = real(run);
    all.push({ handle, run, delay });
    return handle;
  });
  const cancel = name === 'setTimeout' ? timers.clearTimeout : timers.clearImmediate;
  /** @param {number} longestDelay @param {() => void} after */
  return (longestDelay, after) => {
    for (;;) {
      const [next] = all
        .filter(({ handle, delay }) => !handle._destroyed && delay <= longestDelay)
        .sort((a, b) => a.delay - b.delay);
      if (!next) return;
      cancel(next.handle);
      next.run();
      after();
    }
  };
}

/** @param {Scheduler} winner @param {Scheduler} loser */
function alwaysBeats(winner, loser) {
  const runWinners = watch(winner);
  replace(loser, (run, _, real) =>
    real(() => {
      runWinners(1, queues.drain);
      run();
    }),
  );
}

/** @param {() => boolean} step Returns whether it ran anything. */
function drainBy(step) {
  queues.drain = queues.afterModuleBody = () => {
    while (step() || reportRejections());
  };
}

/** @param {Function} callback @param {unknown[]} args */
const asMicrotask = (callback, ...args) => queueMicrotask(() => callback(...args));

/**
 * Runs a callback out of its queue, and leaves the program a handle to cancel.
 * @param {(run: () => void) => void} start
 * @returns {Replacement}
 */
const instead = (start) => (run, _, real) => {
  const handle = real(() => {});
  start(() => {
    if (!handle._destroyed) run();
  });
  return handle;
};
const atOnce = instead((run) => run());
const soon = instead(asMicrotask);

/** @type {Record<string, () => void>} */
const MISCONCEPTIONS = {
  'zero-timeout-at-once': () =>
    replace('setTimeout', (run, delay, real) => (delay < 1 ? atOnce(run, delay, real) : real(run))),
  'immediate-at-once': () => replace('setImmediate', atOnce),
  'io-at-once'() {
    pool.submit = (_api, _cost, done) => done();
  },
  'tick-at-once'() {
    process.nextTick = (/** @type {Function} */ callback, /** @type {unknown[]} */ ...args) => callback(...args);
  },

  'promises-at-once'() {
    let running = false;
    const catchUp = () => {
      if (running) return;
      running = true;
      runMicrotasks();
      running = false;
    };
    wrap(terminal, 'write', (write) => (/** @type {unknown[]} */ ...args) => {
      catchUp();
      write(...args);
    });
    wrap(
      Promise.prototype,
      'then',
      (then) =>
        /** @this {unknown} @param {unknown[]} args */ function (...args) {
          const derived = then.apply(this, args);
          catchUp();
          return derived;
        },
    );
    // A microtask that waited for its turn is not overtaken by those behind it.
    wrap(queues, 'drain', (drain) => () => {
      running = true;
      drain();
      running = false;
    });
  },

  'executor-later'() {
    globals.Promise = new Proxy(Promise, {
      construct: (Native, [executor]) => new Native((...settle) => asMicrotask(executor, ...settle)),
      get(Native, key) {
        const member = Reflect.get(Native, key);
        return typeof member === 'function' ? member.bind(Native) : member;
      },
    });
  },

  'timers-beat-immediates': () => alwaysBeats('setTimeout', 'setImmediate'),
  'immediates-beat-timers': () => alwaysBeats('setImmediate', 'setTimeout'),

  'promises-beat-ticks': () =>
    drainBy(() => {
      runMicrotasks();
      const ranTick = runTick();
      runTicks();
      return ranTick;
    }),
  'ticks-always-first': () => drainBy(() => runTick() || runMicrotask()),
  'ticks-are-microtasks'() {
    process.nextTick = asMicrotask;
  },

  // This one is a rule of the loop: see `Conditions::drains_between_callbacks`.
  'microtasks-between-phases'() {},

  'timers-interrupt'() {
    const runTimers = watch('setTimeout');
    let reads = 0;
    let since = 0;
    let previous = 0;
    wrap(terminal, 'write', (write) => (/** @type {unknown[]} */ ...args) => {
      reads = 0;
      write(...args);
    });
    wrap(clock, 'wall', (wall) => () => {
      const now = wall();
      since ||= now;
      reads++;
      const isWaiting = reads > BUSY_WAIT_READS && now > previous;
      previous = now;
      if (isWaiting) runTimers(now - since, () => {});
      return now;
    });
    wrap(globals.__loopquiz, 'skips', (skips) => (/** @type {number[]} */ ...args) => {
      const skipped = skips(...args);
      if (skipped) runTimers(Infinity, () => {});
      return skipped;
    });
  },

  'nested-immediate-same-phase'() {
    let inCheckPhase = false;
    /** The handles of the immediates that were set outside a check phase. @type {any[]} */
    const outer = [];
    /** The callbacks of those that were set inside one. @type {(() => void)[]} */
    const nested = [];
    /** @param {() => void} run */
    const runOuter = (run) => {
      inCheckPhase = true;
      const isLast = outer.every((handle) => handle._destroyed);
      run();
      queues.drain();
      while (isLast && nested.length) {
        nested.shift()?.();
        queues.drain();
      }
      inCheckPhase = false;
    };
    replace('setImmediate', (run, _, real) => {
      if (inCheckPhase) {
        nested.push(run);
        return undefined;
      }
      const handle = real(() => runOuter(run));
      outer.push(handle);
      return handle;
    });
  },

  'delays-ignored'() {
    const { setTimeout } = timers;
    replace('setTimeout', (run) => setTimeout(run, 0));
  },

  'one-queue'() {
    process.nextTick = asMicrotask;
    replace('setImmediate', soon);
    replace('setTimeout', (run, delay, real) => (delay <= 1 ? soon(run, delay, real) : real(run)));
  },

  // Never claimed: it shows which cancelled callback a missing line would have come from.
  'nothing-is-cancelled'() {
    globals.clearImmediate = globals.clearTimeout = () => {};
  },

  'written-order'() {
    replace('setTimeout', atOnce);
    for (const name of ['immediate-at-once', 'io-at-once', 'tick-at-once', 'promises-at-once']) MISCONCEPTIONS[name]();
  },
};

/** @param {string} misconception */
export const adopt = (misconception) => MISCONCEPTIONS[misconception]();
