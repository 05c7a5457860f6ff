async function getName() {
  console.log('сервер');
  return 'Оля';
}
async function render() {
  console.log('шапка');
  const name = await getName();
  console.log(name);
}

render();
console.log('меню');
