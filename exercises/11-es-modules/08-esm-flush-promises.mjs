// user.test.mjs
import { stat } from 'node:fs/promises';
import timers from 'node:timers/promises';
const done = [];

Promise.resolve()
  .then(() => done.push('name'))
  .then(() => done.push('role'));
stat(import.meta.filename)
  .then(() => done.push('photo'));

await null;
console.log(done.join('+'));
await timers.setImmediate();
console.log(done.join('+'));
