console.log('греем кеш');
const until = Date.now() + 200;
while (Date.now() < until) {}

setTimeout(() => {
  console.log('порт открыт');
}, 0);
setImmediate(() => {
  console.log('база на связи');
});
