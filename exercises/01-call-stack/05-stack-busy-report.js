function block(ms) {
  const end = Date.now() + ms;
  while (Date.now() < end) {}
}

setTimeout(() => console.log('ping'), 200);
block(300);
console.log('report');
block(400);
console.log('chart');
