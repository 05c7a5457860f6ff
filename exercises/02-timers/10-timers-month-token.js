const DAY = 24 * 60 * 60 * 1000;
const plan = (name, ms) =>
  setTimeout(() => console.log(name), ms);

plan('request', 200);
plan('expire', 30 * DAY);
plan('login', 0);
console.log('token');
