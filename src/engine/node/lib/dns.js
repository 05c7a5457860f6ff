// `dns.lookup` of the local host.
import { requireFunction } from '../core/errors.js';
import { host } from '../core/host.js';
import { queueTick } from '../core/queues.js';
import { partlyModelled, refuse } from '../core/refusal.js';
import { callerLine } from '../core/stack.js';
import { pool } from './pool.js';

/** @param {string} name @param {any[]} rest */
function lookup(name, ...rest) {
  const callback = rest.pop();
  requireFunction(callback);
  const [options] = rest;
  if (options?.all) refuse('unsupported', 'dns.lookup({ all })');
  if (name === '127.0.0.1') return queueTick('dns.lookup', callback, [null, name, 4]);
  if (name !== 'localhost') refuse('network', `dns.lookup('${name}')`);
  const wantedFamily = typeof options === 'number' ? options : options?.family;
  // Which family comes first depends on the machine.
  const family = wantedFamily || (host.varying(callerLine()) ? 6 : 4);
  return pool.submit('dns.lookup', {}, () => callback(null, family === 4 ? '127.0.0.1' : '::1', family));
}

/** @param {string} name @param {unknown} [options] */
function promisedLookup(name, options) {
  return new Promise((resolve) => {
    /** @type {(error: null, address: string, family: number) => void} */
    const done = (_, address, family) => resolve({ address, family });
    if (name === '127.0.0.1') done(null, name, 4);
    else lookup(name, options, done);
  });
}
Object.defineProperty(lookup, Symbol.for('nodejs.util.promisify.custom'), {
  value: promisedLookup,
});

const OUTSIDE = {
  resolve: 'network',
  resolve4: 'network',
  resolve6: 'network',
  reverse: 'network',
};

export default partlyModelled(
  'dns',
  {
    lookup,
    promises: partlyModelled('dns.promises', { lookup: promisedLookup }, OUTSIDE),
  },
  OUTSIDE,
);
