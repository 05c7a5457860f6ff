process.env.UV_THREADPOOL_SIZE = '1';
const { pbkdf2 } = require('node:crypto');
const fs = require('node:fs');

pbkdf2('pw', 's', 1e6, 32, 'sha256', () => {
  console.log('pbkdf2');
});
fs.stat(__filename, () => {
  console.log('stat');
});
setTimeout(() => console.log('timeout'), 0);
