const fs = require('node:fs/promises');
const timers = require('timers/promises');

async function load() {
  await fs.readFile(__filename);
  console.log('файл прочитан');
  return 'успели';
}

Promise.race([
  load(),
  timers.setTimeout(1, 'тайм-аут'),
]).then((result) => console.log(result));
