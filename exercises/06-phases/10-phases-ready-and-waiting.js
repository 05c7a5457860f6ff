const fs = require('node:fs');

fs.stat(__filename, () => {
  console.log('disk');
});

setTimeout(() => console.log('bell'), 100);

const until = Date.now() + 400;
while (Date.now() < until) {}

console.log('math');
