const fs = require('node:fs/promises');
let cache;

async function load() {
  console.log('читаем диск');
  await fs.readFile(__filename);
  return { status: 'ok' };
}
async function show(page) {
  cache ??= /*<*/await load()/*>*/;
  const data = /*<*/cache/*>*/;
  console.log(`${page}: ${data.status}`);
}
show('лента');
show('чат');
