const fs = require('node:fs');
let theme = 'светлая тема';

fs.readFile(__filename, 'utf8', (err) => {
  if (err) {
    console.log('сбой чтения');
    return;
  }
  theme = 'тёмная тема';
  console.log('настройки получены');
});

console.log('файл запрошен');
console.log(theme);
