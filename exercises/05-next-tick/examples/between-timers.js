setTimeout(() => {
  queueMicrotask(() => console.log('Рим'));
  process.nextTick(() => console.log('Берн'));
  console.log('Прага');
}, 100);

setTimeout(() => console.log('Афины'), 100);
