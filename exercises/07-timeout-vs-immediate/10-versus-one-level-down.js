const fs = require('node:fs');

fs.readFile(__filename, () => {
  setImmediate(() => {
    setTimeout(() => console.log('лифт'), 0);
    setImmediate(() => {
      console.log('лестница');
    });
    console.log('подъезд');
  });
  console.log('балкон');
});
