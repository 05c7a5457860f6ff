const fs = require('node:fs');

setTimeout(() => {
  console.log('вам письмо');
}, 0);

console.log('читаем шаблон');
fs.readFileSync(__filename);
console.log('рисуем страницу');
