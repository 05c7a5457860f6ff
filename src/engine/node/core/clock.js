// Every clock that a program can read. The values come from `script/clock.rs`.
import { PLACEHOLDER, defineHidden, host } from './host.js';
import { partlyModelled, refuse } from './refusal.js';
import { callerLine } from './stack.js';

const NativeDate = Date;
const EPOCH = NativeDate.UTC(2030, 0, 1, 1, 1, 1);
/** How much later the date is under the late clock. Every field differs, so that none looks constant. */
const EPOCH_STEP = NativeDate.UTC(2031, 10, 21, 14, 32, 43, 500) - EPOCH;
const START_UP_MS = 25;

/**
 * Reads the clock. Its line is passed only when wanted: finding it is slow, and a busy-wait reads millions of times.
 * @param {boolean} whole
 */
const elapsed = (whole) => host.now(whole, host.clockWantsLine() ? callerLine() : 0);

/** @type {number | undefined} */
let epoch;
const origin = () => (epoch ??= EPOCH + EPOCH_STEP * host.varying(callerLine()));

export const clock = {
  wall: () => origin() + Math.floor(elapsed(true)),
  monotonic: () => START_UP_MS + elapsed(false),
};

defineHidden(NativeDate, 'now', function now() {
  return clock.wall();
});
const ClockedDate = new Proxy(NativeDate, {
  construct: (target, args, newTarget) => Reflect.construct(target, args.length ? args : [clock.wall()], newTarget),
  apply: () => String(new NativeDate(clock.wall())),
});
defineHidden(NativeDate.prototype, 'constructor', ClockedDate);
defineHidden(globalThis, 'Date', ClockedDate);

// The text forms of a date, which depend on the locale and the time zone.
// They keep their shape, since programs slice them.
/** @type {[name: string, form: (day: string, year: string, time: string) => string][]} */
const TEXT_FORMS = [
  ['toString', (day, year, time) => `${PLACEHOLDER} ${PLACEHOLDER} ${day} ${year} ${time} ${PLACEHOLDER}`],
  ['toUTCString', (day, year, time) => `${PLACEHOLDER}, ${day} ${PLACEHOLDER} ${year} ${time} GMT`],
  ['toDateString', (day, year) => `${PLACEHOLDER} ${PLACEHOLDER} ${day} ${year}`],
  ['toTimeString', (_day, _year, time) => `${time} ${PLACEHOLDER}`],
  ['toLocaleString', (_day, _year, time) => `${PLACEHOLDER}, ${time}`],
  ['toLocaleDateString', () => PLACEHOLDER],
  ['toLocaleTimeString', (_day, _year, time) => time],
];
for (const [name, form] of TEXT_FORMS) {
  defineHidden(
    NativeDate.prototype,
    name,
    /** @this {Date} */ function () {
      const cameFromClock = epoch !== undefined && Math.abs(this.getTime() - epoch) < EPOCH_STEP / 2;
      if (!cameFromClock) refuse('unsupported', `Date.${name}`);
      const iso = this.toISOString();
      return form(iso.slice(8, 10), iso.slice(0, 4), iso.slice(11, 19));
    },
  );
}
defineHidden(NativeDate.prototype, 'getTimezoneOffset', () => refuse('unsupported', 'getTimezoneOffset'));

/** @param {[number, number]} [since] @returns {[number, number]} */
export function hrtime(since = [0, 0]) {
  const nanoseconds = Number(hrtime.bigint()) - since[0] * 1e9 - since[1];
  return [Math.floor(nanoseconds / 1e9), nanoseconds % 1e9];
}
hrtime.bigint = () => BigInt(Math.round((clock.monotonic() + 4321 * host.varying(0)) * 1e6));

export const performance = partlyModelled('performance', {
  now: () => clock.monotonic(),
  get timeOrigin() {
    return origin() - START_UP_MS;
  },
});
