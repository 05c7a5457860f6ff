const fs = require('node:fs');

fs.readFile(__filename, () => {
  setTimeout(() => console.log('отчёт'), 0);
  setImmediate(() => console.log('график'));

  const until = Date.now() + 200;
  while (Date.now() < until) {}
  console.log('текст разобран');
});
