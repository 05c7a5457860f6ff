const fs = require('node:fs');

function render(line) {
  fs.readFile(__filename, () => {
    console.log(line);
  });
}

render('шапка готова');
render('подвал готов');
console.log('собираем страницу');
