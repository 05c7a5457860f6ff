// report.mjs
import { stat } from 'node:fs';
import timers from 'node:timers/promises';
const log = console.log;

setTimeout(() => log('таблица'), 100);
await timers.setTimeout(300);
log('график');
process.nextTick(() => log('подпись'));
stat(import.meta.filename, () => {
  log('вложение');
  setImmediate(() => log('письмо'));
});
