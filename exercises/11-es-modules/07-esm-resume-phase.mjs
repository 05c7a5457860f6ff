// cafe.mjs
import timers from 'node:timers/promises';
const log = console.log;

await timers.setTimeout(100);
setTimeout(() => log('какао'), 0);
await timers.setImmediate();
log('эспрессо');
setImmediate(() => log('латте'));
process.nextTick(() => log('чай'));
