const fs = require('node:fs/promises');
const say = (s) => () => console.log(s);

async function main() {
  await null;
  setTimeout(say('липа'), 0);
  setImmediate(say('ясень'));
  await new Promise((done) => {
    setTimeout(done, 200);
  });
  await fs.readFile(__filename);
  setTimeout(say('берёза'), 0);
  setImmediate(say('клён'));
}
main();
