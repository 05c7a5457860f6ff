const fs = require('node:fs');

process.on('exit', () => {
  console.log('редактор закрыт');
});

fs.writeFile('draft.txt', 'text', () => {
  console.log('сохранено');
});

setTimeout(() => {
  console.log('выходим');
  process.exit();
}, 1);
