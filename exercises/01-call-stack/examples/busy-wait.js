function block(ms) {
  const end = Date.now() + ms;
  while (Date.now() < end) {}
}

setTimeout(() => console.log('звонок'), 100);
console.log('уборка');
block(500);
console.log('стирка');
