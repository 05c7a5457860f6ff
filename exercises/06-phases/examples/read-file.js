const fs = require('node:fs');

fs.readFile(__filename, 'utf8', (err) => {
  if (err) {
    console.log('книги нет');
    return;
  }
  console.log('книгу принесли');
});

console.log('ждём в читальном зале');
