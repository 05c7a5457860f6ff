const fs = require('node:fs');
const pages = ['обложка', 'глава'];
let ready = 0;

pages.forEach((page, i) => {
  fs.readFile(__filename, () => {
    ready += 1;
    console.log(page);
    if (i === pages.length - 1) {
      console.log('в печать:', ready);
    }
  });
});
