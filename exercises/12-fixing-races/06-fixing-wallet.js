const fs = require('node:fs/promises');
let balance = 100;

async function pay(item, price) {
  const before = balance;
  await fs.stat(__filename);
  balance = before - price;
  console.log(item, balance);
}

Promise.all([
  pay('книга', 30),
  pay('билет', 50),
]).then(() => console.log('баланс', balance));
