setTimeout(() => {
  console.log('проверяем связь');
  setTimeout(() => {
    console.log('ещё одна попытка');
  }, 200);
}, 300);

setTimeout(() => {
  console.log('сжимаем архив');
  const until = Date.now() + 500;
  while (Date.now() < until) {}
}, 100);
