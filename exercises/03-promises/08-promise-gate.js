let open;
const db = new Promise((resolve) => {
  open = resolve;
});
db.then(() => console.log('users'));

setTimeout(() => {
  queueMicrotask(() => console.log('stats'));
  open();
  db.then(() => console.log('carts'));
  console.log('socket');
}, 0);
queueMicrotask(() => console.log('theme'));
