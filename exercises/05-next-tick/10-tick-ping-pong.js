const tick = () =>
  new Promise((r) => process.nextTick(r));

async function main() {
  await tick();
  console.log('lime');
  queueMicrotask(() => console.log('plum'));
  await tick();
  console.log('fig');
}

setTimeout(() => console.log('kiwi'), 0);
main();
process.nextTick(() => console.log('pear'));
queueMicrotask(() => console.log('date'));
