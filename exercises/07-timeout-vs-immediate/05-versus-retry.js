function retry() {
  setTimeout(() => {
    console.log('пишем метрику');
  }, 0);
  setImmediate(() => {
    console.log('шлём запрос');
  });
  console.log('меняем адрес');
}

setTimeout(retry, 100);
console.log('сервер занят');
