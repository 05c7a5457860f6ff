const pay = new Promise((resolve, reject) => {
  resolve('оплачено');
  console.log('терминал');
  reject('отказ');
  resolve('возврат');
});

pay
  .then((status) => console.log(status))
  .catch((reason) => console.log(reason));
console.log('корзина');
