const fs = require('node:fs/promises');
const log = console.log;
let latest = 0;

async function choose(city) {
  const id = ++latest;
  log('выбор:', city);
  await fs.readFile(__filename);
  if (id === latest) log('на экране:', city);
  else log('пропуск:', city);
}

process.nextTick(choose, 'Рим');
choose('Осло');
