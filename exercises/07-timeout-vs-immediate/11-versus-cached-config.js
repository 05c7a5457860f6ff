const fs = require('node:fs');
const log = console.log;
const cache = { 'app.json': '{}' };

function read(file, done) {
  if (!cache[file]) {
    return fs.readFile(file, done);
  }
  process.nextTick(done, null, cache[file]);
}

read('app.json', () => {
  setTimeout(() => log('первый запрос'), 0);
  setImmediate(() => log('маршруты'));
});
