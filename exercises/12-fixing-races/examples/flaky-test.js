const fs = require('node:fs/promises');
let loaded = false;

function check(name) {
  console.log(name, loaded ? 'ok' : 'FAIL');
}

const loading = fs.readFile(__filename)
  .then(() => { loaded = true; });

setTimeout(() => check('по таймеру:'), 1);
loading.then(() => check('по промису:'));
