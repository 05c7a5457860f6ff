let count = 5;

queueMicrotask(() => console.log(count));
process.nextTick(() => {
  count *= 2;
});
process.nextTick((n) => {
  console.log(n + count);
}, count);

count += 2;
console.log(count);
