const fs = require('node:fs');

let state = 'пусто';
fs.readFile(__filename, () => {
  state = 'прочитано';
  console.log('в колбэке:', state);
});

const end = Date.now() + 100;
while (Date.now() < end) {}
console.log('после паузы:', state);
