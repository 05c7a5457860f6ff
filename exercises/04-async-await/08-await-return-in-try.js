async function query() {
  await null;
  console.log('запрос');
  throw new Error('тайм-аут');
}
async function run() {
  try {
    return query();
  } catch {
    console.log('откат');
  } finally {
    console.log('отключение');
  }
}
run().catch((e) => console.log(e.message));
console.log('журнал');
