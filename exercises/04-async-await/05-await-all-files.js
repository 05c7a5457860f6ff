const sleep = (ms) =>
  new Promise((done) => setTimeout(done, ms));
const sizes = { video: 400, note: 100 };

async function save(name) {
  await sleep(sizes[name]);
  console.log(name);
}
async function main() {
  const names = ['video', 'note'];
  const jobs = names./*<*/forEach/*>*/(save);
  await /*<*/jobs/*>*/;
  console.log('report');
}
main();
