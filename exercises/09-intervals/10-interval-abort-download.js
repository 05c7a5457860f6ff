const timers = require('timers/promises');
const controller = new AbortController();
const { signal } = controller;
const log = console.log;

timers.setTimeout(500, null, { signal })
  .then(() => log('скачано'))
  .catch(() => log('прервано'));
signal.addEventListener('abort', () => {
  setTimeout(() => log('уборка'), 0);
  log('прячем полоску');
});
setImmediate(() => log('новый экран'));
controller.abort();
log('клик обработан');
