const log = console.log;

setImmediate(() => log('поиск доступен'));
setTimeout(() => log('чистим кеш'), 0);

const until = Date.now() + 200;
while (Date.now() < until) {}

setTimeout(() => log('шлём метрику'), 0);
