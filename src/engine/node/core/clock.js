// Every clock that a program can read. The values come from `script/clock.rs`.
import { PLACEHOLDER, hide, host } from './host.js';
import { partial, refuse } from './refusal.js';
import { callerLine } from './stack.js';

const NativeDate = Date;
const EPOCH = NativeDate.UTC(2030, 0, 1, 1, 1, 1);
/** Moves every field of the date between runs, so that none of them looks constant. */
const EPOCH_STEP = NativeDate.UTC(2031, 10, 21, 14, 32, 43, 500) - EPOCH;
const START_UP_MS = 25;

/** Finding the line is slow, and a busy-wait reads the clock millions of times. @param {boolean} whole */
const elapsed = (whole) => host.now(whole, host.clockIsFresh() ? callerLine() : 0);

/** @type {number | undefined} */
let epoch;
const origin = () => (epoch ??= EPOCH + EPOCH_STEP * host.varying(callerLine()));

export const clock = {
  wall: () => origin() + Math.floor(elapsed(true)),
  monotonic: () => START_UP_MS + elapsed(false),
};

hide(NativeDate, 'now', function now() {
  return clock.wall();
});
const ClockedDate = new Proxy(NativeDate, {
  construct: (target, args, newTarget) => Reflect.construct(target, args.length ? args : [clock.wall()], newTarget),
  apply: () => PLACEHOLDER,
});
hide(NativeDate.prototype, 'constructor', ClockedDate);
hide(globalThis, 'Date', ClockedDate);

// These depend on the reader's locale and time zone.
for (const name of ['', 'Date', 'Time'].flatMap((part) => [`to${part}String`, `toLocale${part}String`])) {
  hide(NativeDate.prototype, name, () => PLACEHOLDER);
}
hide(NativeDate.prototype, 'getTimezoneOffset', () => refuse('unsupported', 'getTimezoneOffset'));

/** @param {[number, number]} [since] @returns {[number, number]} */
export function hrtime(since = [0, 0]) {
  const nanoseconds = Number(hrtime.bigint()) - since[0] * 1e9 - since[1];
  return [Math.floor(nanoseconds / 1e9), nanoseconds % 1e9];
}
hrtime.bigint = () => BigInt(Math.round((clock.monotonic() + 4321 * host.varying(0)) * 1e6));

export const performance = partial('performance', {
  now: () => clock.monotonic(),
  get timeOrigin() {
    return origin() - START_UP_MS;
  },
});
