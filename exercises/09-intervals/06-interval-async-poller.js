const timers = require('timers/promises');
const users = ['Оля', 'Игорь'];

const timer = setInterval(async () => {
  const user = users.shift();
  if (!users.length) clearInterval(timer);
  console.log('отправка:', user);
  await timers.setTimeout(700);
  console.log('доставлено:', user);
}, 400);
