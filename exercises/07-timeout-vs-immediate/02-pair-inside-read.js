const fs = require('node:fs');

fs.readFile(__filename, () => {
  setTimeout(() => {
    console.log('гасим лампу');
  }, 0);
  setImmediate(() => {
    console.log('кладём закладку');
  });
});
