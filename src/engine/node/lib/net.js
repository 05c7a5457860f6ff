// A server that nobody connects to: enough to show what keeps a process alive.
import { EventEmitter } from '../core/emitter.js';
import { codedError } from '../core/errors.js';
import { host } from '../core/host.js';
import { queueTick } from '../core/queues.js';
import { refuseProperty, partlyModelled, refuse } from '../core/refusal.js';
import { callerLine } from '../core/stack.js';
import { pool } from './pool.js';

/** @type {Set<number>} */
const portsInUse = new Set();

class Server extends EventEmitter {
  /** @type {{address: string, family: string, port: number} | null} */
  #address = null;
  #referenced = true;
  #held = false;
  /** Counts calls of `listen` and `close`, so that a later one cancels a `listen` under way. */
  #calls = 0;

  get listening() {
    return this.#address !== null;
  }

  address() {
    return this.#address;
  }

  /** @param {any[]} args */
  listen(...args) {
    if (this.listening)
      throw codedError(
        Error,
        'ERR_SERVER_ALREADY_LISTEN',
        'Listen method has been called more than once without closing.',
      );
    if (typeof args.at(-1) === 'function') this.once('listening', args.pop());
    const { port = 0, host: name } = typeof args[0] === 'object' ? args[0] : { port: args[0], host: args[1] };
    if (Number.isNaN(Number(port)) || args[0]?.path) refuse('network', 'server.listen(path)');
    this.#calls++;
    const thisCall = this.#calls;
    const bind = () => {
      if (thisCall === this.#calls) this.#bind(Number(port), name);
    };
    if (typeof name !== 'string') bind();
    else if (name === 'localhost') pool.submit('server.listen', {}, bind);
    else if (['127.0.0.1', '0.0.0.0'].includes(name)) queueTick('internal', bind);
    else refuse('network', `server.listen(${port}, '${name}')`);
    return this;
  }

  /** @param {number} port @param {string} [address] */
  #bind(port, address = '::') {
    if (portsInUse.has(port)) refuse('network', `EADDRINUSE ${port}`);
    if (port) portsInUse.add(port);
    this.#address = {
      address,
      family: address === '::' ? 'IPv6' : 'IPv4',
      port: port || 40000 + host.varying(callerLine()),
    };
    this.#hold();
    queueTick('server.listen', () => {
      if (this.listening) this.emit('listening');
    });
  }

  /** Tells the loop whether the server now keeps the process alive. */
  #hold() {
    const held = this.listening && this.#referenced;
    if (held === this.#held) return;
    this.#held = held;
    host.holdServer(held);
  }

  /** @param {(error?: Error) => void} [callback] */
  close(callback) {
    this.#calls++;
    const notRunning = () => callback?.(codedError(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.'));
    if (typeof callback === 'function') this.once('close', this.listening ? callback : notRunning);
    if (this.#address) {
      portsInUse.delete(this.#address.port);
      this.#address = null;
      this.#hold();
      host.closeServer();
    }
    queueTick('server.close', () => this.emit('close'));
    return this;
  }

  ref() {
    this.#referenced = true;
    this.#hold();
    return this;
  }

  unref() {
    this.#referenced = false;
    this.#hold();
    return this;
  }
}
refuseProperty(Server.prototype, 'getConnections', 'network', 'server.getConnections');

export default partlyModelled(
  'net',
  { Server, createServer: () => new Server() },
  { connect: 'network', createConnection: 'network', Socket: 'network' },
);
