// db.mjs
import events from 'node:events';
import timers from 'node:timers/promises';
const db = new events.EventEmitter();
const log = console.log;

process.on('exit', (n) => log('код', n));
setTimeout(() => {
  log('база готова');
  db.emit('ready');
}, 0);
await timers.setImmediate();
log('ждём');
await events.once(db, 'ready');
log('поехали');
