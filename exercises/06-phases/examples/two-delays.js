setTimeout(() => {
  console.log('режем лимон');
}, 1000);

setTimeout(() => {
  console.log('достаём чашки');
}, 0);

console.log('ищем мёд');
