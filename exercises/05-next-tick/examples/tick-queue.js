setTimeout(() => console.log('груша'), 0);

Promise.resolve().then(() => {
  console.log('яблоко');
});

process.nextTick(() => {
  console.log('вишня');
  process.nextTick(() => console.log('айва'));
});

console.log('персик');
