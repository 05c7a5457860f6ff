const fs = require('node:fs');

fs.stat(__filename, () => {
  console.log('файл на месте');
});
fs.readdir(__dirname, () => {
  console.log('папка прочитана');
});
console.log('задания отданы');
