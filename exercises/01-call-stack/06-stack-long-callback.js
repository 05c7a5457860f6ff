setTimeout(() => {
  console.log('суп');
  const end = Date.now() + 300;
  while (Date.now() < end) {}
  console.log('каша');
}, 0);

setTimeout(() => console.log('чай'), 100);
console.log('пирог');
