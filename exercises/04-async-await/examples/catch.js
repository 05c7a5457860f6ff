async function load() {
  throw new Error('вы не в сети');
}
async function main() {
  try {
    await load();
    console.log('профиль');
  } catch (error) {
    console.log(error.message);
  }
}
main();
console.log('заставка');
