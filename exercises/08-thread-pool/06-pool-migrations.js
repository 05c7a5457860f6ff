const fs = require('node:fs/promises');

async function apply(name) {
  await fs.readFile(__filename);
  console.log(name);
}

async function migrate() {
  /*<*//*>*/apply('таблицы');
  /*<*/await /*>*/apply('индексы');
  console.log('база готова');
}
migrate();
