const fs = require('node:fs');

fs.readFile(__filename, () => {
  setTimeout(() => console.log('заяц'), 0);
  setImmediate(() => console.log('черепаха'));
});
