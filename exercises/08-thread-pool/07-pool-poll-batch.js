const fs = require('node:fs');

fs.stat(__filename, () => {
  fs.stat(__dirname, () => {
    console.log('папка');
  });
  setImmediate(() => console.log('сводка'));
  const end = Date.now() + 100;
  while (Date.now() < end) {}
  console.log('документ');
});
