const fs = require('node:fs');

console.log('степь');
fs.readFile(__filename, () => {
  setTimeout(() => console.log('море'), 0);
  setImmediate(() => console.log('река'));
  console.log('горы');
});
console.log('лес');
