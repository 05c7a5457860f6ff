const fs = require('node:fs');
const log = console.log;

function check(name, file) {
  fs.stat(file, (error) => {
    log(name, error ? 'FAIL' : 'ok');
    process.exitCode = error ? 1 : 0;
  });
}

process.on('exit', (n) => log('код', n));
check('скрипт', __filename);
check('стили', 'app.css');
