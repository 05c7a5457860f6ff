const fs = require('node:fs');

fs.readFileSync(__filename);
console.log('список');

fs.stat(__filename, async () => {
  console.log('размер');
  setImmediate(() => console.log('отчёт'));
  process.nextTick(() => {
    console.log('метка');
  });
  await fs.promises.readFile(__filename);
  console.log('архив');
});
