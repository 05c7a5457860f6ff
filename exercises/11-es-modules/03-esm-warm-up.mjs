// server.mjs
const config = await Promise.resolve('dev');

setImmediate(() => {
  console.log('кеш прогрет');
});
setTimeout(() => {
  console.log('порт открыт');
}, 0);
console.log('режим', config);
