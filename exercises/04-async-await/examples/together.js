const sleep = (ms) =>
  new Promise((done) => setTimeout(done, ms));

async function boil(name, ms) {
  await sleep(ms);
  console.log(name);
}
async function main() {
  await boil('свёкла', 300);
  const pot = boil('картошка', 400);
  const pan = boil('морковь', 100);
  await Promise.all([pot, pan]);
  console.log('лук');
}
main();
