// app.mjs
const log = console.log;

setImmediate(() => log('маршруты'));
process.nextTick(() => log('плагины'));
Promise.resolve()
  .then(() => log('настройки'))
  .then(() => log('база'));
log('баннер');
