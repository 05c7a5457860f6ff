async function handler() {
  await null;
  console.log('route');
}
async function wrap(name, next) {
  await next();
  console.log(name);
}

wrap('auth', () => wrap('gzip', handler));
Promise.resolve()
  .then(() => console.log('trace'))
  .then(() => console.log('ping'));
