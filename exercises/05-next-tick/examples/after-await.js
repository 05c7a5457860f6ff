async function main() {
  await null;
  process.nextTick(() => console.log('лось'));
  queueMicrotask(() => console.log('волк'));
  console.log('олень');
}

main();
