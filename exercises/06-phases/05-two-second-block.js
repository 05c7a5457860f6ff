console.log('считаем выручку');

setTimeout(() => {
  console.log('зовём покупателя');
}, 0);

const until = Date.now() + 2000;
while (Date.now() < until) {}

console.log('деньги в сейфе');
