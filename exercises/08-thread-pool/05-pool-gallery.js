const fs = require('node:fs/promises');

async function load(name) {
  await fs.readFile(__filename);
  console.log('загружено:', name);
  return name;
}

Promise.all([load('горы'), load('море')])
  .then((all) => console.log(all.join(', ')));
console.log('показываем заглушку');
