const sleep = (ms) =>
  new Promise((done) => setTimeout(done, ms));

async function check(field, ms) {
  await sleep(ms);
  console.log('проверяем', field);
  throw new Error(field);
}

Promise.all([
  check('логин', 101),
  check('пароль', 100),
]).catch((error) => {
  console.log('ошибка:', error.message);
});
