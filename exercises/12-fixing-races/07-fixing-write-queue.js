const fs = require('node:fs/promises');
let tail = Promise.resolve();

function record(line) {
  tail = tail.then(async () => {
    await fs.appendFile('log.txt', line);
    console.log(line);
  });
}

setImmediate(() => record('доставка'));
record('оплата');
console.log('принято');
