const fs = require('node:fs');

// stat узнаёт размер и даты файла
fs.stat(__filename, () => {
  console.log('размер известен');
});

setImmediate(() => {
  console.log('меню обновлено');
});

console.log('выбран документ');
