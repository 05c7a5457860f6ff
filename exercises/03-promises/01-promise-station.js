setTimeout(() => console.log('вагон'), 0);

Promise.resolve().then(() => {
  console.log('чемодан');
});
queueMicrotask(() => console.log('билет'));

console.log('перрон');
