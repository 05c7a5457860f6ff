const fs = require('node:fs');
const files = ['фото', 'видео', 'музыка'];

function work() {
  console.log(files.shift());
  const until = Date.now() + 100;
  while (Date.now() < until) {}
  if (files.length) setImmediate(work);
}

fs.readFile(__filename, () => {
  setTimeout(() => console.log('пульс'), 0);
  work();
});
