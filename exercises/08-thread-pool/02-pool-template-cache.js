const fs = require('node:fs');
let cache;

function load(page, done) {
  if (cache) return done(`кеш: ${page}`);
  fs.readFile(__filename, (error, data) => {
    cache = data;
    done(`диск: ${page}`);
  });
}
load('корзина', (line) => {
  load('профиль', console.log);
  console.log(line);
});
console.log('сервер готов');
