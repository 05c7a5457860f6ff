const fs = require('node:fs');

fs.readFile(__filename, () => {
  console.log('данные на экране');
});

setTimeout(() => {
  console.log('крутится индикатор');
}, 0);

console.log('открываем окно');
