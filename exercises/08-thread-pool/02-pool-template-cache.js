const fs = require('node:fs');
let cache;

fs.readFile(__filename, (error, data) => {
  cache = data;
  console.log('кеш прогрет');
});

function serve(page) {
  const how = cache ? 'из кеша' : 'промах';
  console.log(`${page}: ${how}`);
}

setTimeout(serve, 1, 'корзина');
process.nextTick(serve, 'профиль');
