setTimeout(() => {
  console.log('отвечаем клиенту');
}, 100);

console.log('считаем отчёт');
const until = Date.now() + 500;
while (Date.now() < until) {}
console.log('цифры сошлись');
