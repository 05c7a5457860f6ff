// The script's half of the thread pool. When jobs finish is decided in `event_loop/pool.rs`.
import { process } from '../core/emitter.js';
import { host } from '../core/host.js';
import { callbacks, schedule } from '../core/tasks.js';

/**
 * What a job takes.
 * @typedef {object} Cost
 * @property {number} [trips] Trips to the pool; each takes at least one poll phase.
 * @property {number} [tripsSince26_8] The same on Node 26.8 and later.
 * @property {[least: number, most: number]} [ms] Computing time.
 */

let started = false;

export const pool = {
  /**
   * Starts a job, and calls `done` in a later poll phase.
   * @param {string} api
   * @param {Cost} cost
   * @param {() => void} done
   */
  submit(api, { trips = 1, tripsSince26_8 = trips, ms = [0, 0] }, done) {
    if (!started) {
      started = true;
      // libuv reads the variable when it is first given work.
      const wanted = process.env.UV_THREADPOOL_SIZE;
      if (wanted !== undefined) host.poolSize(Math.min(Math.max(parseInt(wanted, 10) || 1, 1), 1024));
    }
    const id = schedule(api);
    callbacks.set(id, () => {
      callbacks.delete(id);
      done();
    });
    host.startJob(id, trips, tripsSince26_8, ms[0], ms[1]);
  },
};
