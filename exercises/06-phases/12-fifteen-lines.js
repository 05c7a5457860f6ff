const fs = require('node:fs');

fs.readFile(__filename, () => {
  setTimeout(() => console.log('хлеб'), 0);
  setImmediate(() => {
    console.log('пицца');
    queueMicrotask(() => console.log('чай'));
  });
  process.nextTick(() => console.log('вода'));
  console.log('сыр');
});
Promise.resolve().then(() => {
  console.log('грибы');
});
console.log('оливки');
