setImmediate(() => {
  console.log('ищем скотч');
});

Promise.resolve().then(() => {
  console.log('берём коробку');
});

console.log('пишем открытку');
