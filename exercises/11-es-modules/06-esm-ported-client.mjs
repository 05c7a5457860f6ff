// client.mjs
let ready = false;

/*<*/process.nextTick/*>*/(() => {
  ready = true;
  console.log('соединение есть');
});

Promise.resolve().then(() => {
  if (ready) console.log('шлём запрос');
  else console.log('ещё не готово');
});
console.log('клиент создан');
