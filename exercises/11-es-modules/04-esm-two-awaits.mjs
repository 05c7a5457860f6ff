// film.mjs
import timers from 'node:timers/promises';
const log = console.log;

process.nextTick(() => log('свет'));
await null;
log('камера');

setImmediate(() => log('мотор'));
await timers.setImmediate();
process.nextTick(() => log('снято'));
queueMicrotask(() => log('дубль'));
