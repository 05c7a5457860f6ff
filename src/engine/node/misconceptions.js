// Misconceptions, each as a change to one rule of the simulated Node. Nothing here is loaded for a
// faithful run. `teaching/misconceptions.rs` has the list.
import { clock } from './core/clock.js';
import { terminal } from './core/console.js';
import { process } from './core/emitter.js';
import { queues, reportRejections, runMicrotasks, runTick, runTicks } from './core/queues.js';
import { runMicrotask } from './core/tasks.js';
import { timers } from './core/timers.js';
import { pool } from './lib/pool.js';

/** @typedef {'setTimeout' | 'setImmediate'} Scheduler */
/** @typedef {(run: () => void, delay: number, real: (run: () => void) => any) => any} Replacement */

const world = /** @type {any} */ (globalThis);
/** As in `script/clock.rs`. */
const BUSY_WAIT_READS = 200;

/** @param {any} object @param {string} key @param {(original: any) => Function} change */
function wrap(object, key, change) {
  object[key] = change(object[key]);
}

/** @param {Scheduler} name @param {Replacement} replacement */
function replace(name, replacement) {
  const original = /** @type {Function} */ (timers[name]);
  world[name] = timers[name] = (/** @type {Function} */ callback, /** @type {any[]} */ ...args) => {
    const delay = name === 'setTimeout' ? Number(args.shift()) || 0 : 0;
    return replacement(
      () => callback(...args),
      delay,
      (run) => original(run, delay),
    );
  };
}

/** Keeps hold of scheduled callbacks, so that a misconception can run them out of turn. @param {Scheduler} name */
function watch(name) {
  /** @type {{handle: any, run: () => void, delay: number}[]} */
  const all = [];
  replace(name, (run, delay, real) => {
    all.push({ handle: real(run), run, delay });
    return all.at(-1)?.handle;
  });
  /** @param {number} longestDelay @param {() => void} after */
  return (longestDelay, after) => {
    for (;;) {
      const [next] = all
        .filter(({ handle, delay }) => !handle._destroyed && delay <= longestDelay)
        .sort((a, b) => a.delay - b.delay);
      if (!next) return;
      (name === 'setTimeout' ? timers.clearTimeout : timers.clearImmediate)(next.handle);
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

/** Runs a callback out of its queue, and leaves the program a handle to cancel. @param {(run: () => void) => void} start @returns {Replacement} */
const instead = (start) => (run, _, real) => {
  const handle = real(() => {});
  start(() => handle._destroyed || run());
  return handle;
};
const atOnce = instead((run) => run());
const soon = instead(asMicrotask);

/** @type {Record<string, () => void>} */
const MISCONCEPTIONS = {
  'zero-timeout-at-once': () =>
    replace('setTimeout', (run, delay, real) => (delay < 1 ? atOnce(run, delay, real) : real(run))),
  'immediate-at-once': () => replace('setImmediate', atOnce),
  'io-at-once': () => void (pool.submit = (_api, _cost, done) => done()),
  'tick-at-once': () =>
    void (process.nextTick = (/** @type {Function} */ callback, /** @type {unknown[]} */ ...args) => callback(...args)),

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
    world.Promise = new Proxy(Promise, {
      construct: (Native, [executor]) => new Native((...settle) => asMicrotask(executor, ...settle)),
      get: (Native, key) =>
        typeof Reflect.get(Native, key) === 'function'
          ? Reflect.get(Native, key).bind(Native)
          : Reflect.get(Native, key),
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
  'ticks-are-microtasks': () => void (process.nextTick = asMicrotask),

  // This one is a rule of the loop: see `Conditions::drains_between_callbacks`.
  'microtasks-between-phases'() {},

  'timers-interrupt'() {
    const runTimers = watch('setTimeout');
    let [reads, since, previous] = [0, 0, 0];
    wrap(terminal, 'write', (write) => (/** @type {unknown[]} */ ...args) => {
      reads = 0;
      write(...args);
    });
    wrap(clock, 'wall', (wall) => () => {
      const now = wall();
      since ||= now;
      const isWaiting = ++reads > BUSY_WAIT_READS && now > previous;
      previous = now;
      if (isWaiting) runTimers(now - since, () => {});
      return now;
    });
    wrap(world.__loopquiz, 'skips', (skips) => (/** @type {number[]} */ ...args) => {
      const skipped = skips(...args);
      if (skipped) runTimers(Infinity, () => {});
      return skipped;
    });
  },

  'nested-immediate-same-phase'() {
    /** @type {(() => void)[] | undefined} What the running check phase has still to call. */
    let phase;
    /** @type {any[]} */
    const outer = [];
    /** @type {(() => void)[]} */
    const nested = [];
    replace('setImmediate', (run, _, real) => {
      if (phase) return void phase.push(run);
      outer.push(
        real(() => {
          phase = nested;
          const last = outer.every((handle) => handle._destroyed);
          for (
            let next = /** @type {(() => void) | undefined} */ (run);
            next;
            next = last ? nested.shift() : undefined
          ) {
            next();
            queues.drain();
          }
          phase = undefined;
        }),
      );
      return outer.at(-1);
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
    world.clearImmediate = world.clearTimeout = () => {};
  },

  'written-order'() {
    replace('setTimeout', atOnce);
    for (const name of ['immediate-at-once', 'io-at-once', 'tick-at-once', 'promises-at-once']) MISCONCEPTIONS[name]();
  },
};

/** @param {string} misconception */
export const adopt = (misconception) => MISCONCEPTIONS[misconception]();
