const EventEmitter = require('node:events');
const shop = new EventEmitter();

shop.on('order', () => {
  setTimeout(() => console.log('письмо'), 0);
  shop.emit('pay');
  console.log('склад');
});
shop.on('pay', () => console.log('счёт'));
shop.on('order', () => console.log('бонус'));

shop.emit('order');
console.log('витрина');
