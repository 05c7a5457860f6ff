const fs = require('node:fs');

console.log('открыт профиль');
fs.readFile(__filename, (err) => {
  if (err) return console.log('сбой');
  console.log('есть фото');
  setTimeout(() => {
    console.log('запись в журнале');
  }, 0);
  setImmediate(() => {
    console.log('рамка готова');
  });
});
console.log('видна заглушка');
