const fs = require('node:fs');

fs.readFile(__filename, 'utf8', (err) => {
  if (err) {
    console.log('нет доступа');
    return;
  }
  console.log('шаблон найден');
  setTimeout(() => {
    console.log('копия в архиве');
  }, 0);
  setImmediate(() => {
    console.log('письмо ушло');
  });
});
