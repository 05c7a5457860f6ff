async function play() {
  console.log('флейта');
  await null;
  console.log('арфа');
}

setTimeout(() => {
  process.nextTick(() => console.log('рог'));
  console.log('труба');
}, 0);
process.nextTick(() => console.log('альт'));
play();
