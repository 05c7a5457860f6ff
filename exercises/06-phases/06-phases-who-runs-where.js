const fs = require('node:fs');

setTimeout(() => {
  console.log('филин');
  fs.readFile(__filename, () => {
    setImmediate(() => console.log('ёж'));
    process.nextTick(() => {
      console.log('рысь');
    });
    console.log('барсук');
  });
}, 0);
console.log('лиса');
