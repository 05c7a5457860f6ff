setImmediate(() => {
  console.log('поиск доступен');
});
setTimeout(() => {
  console.log('чистим кеш');
}, 0);

const until = Date.now() + 200;
while (Date.now() < until) {}
console.log('индекс собран');
