const fs = require('node:fs');

setImmediate(() => console.log('самокат'));

fs.stat(__filename, () => {
  console.log('фургон');
  setImmediate(() => console.log('прицеп'));
});

setTimeout(() => console.log('велосипед'), 0);
