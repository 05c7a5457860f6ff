let stopped = false;
setImmediate(() => {
  stopped = true;
  console.log('отмена');
});

async function save(tables) {
  for (const table of tables) {
    if (stopped) break;
    console.log(table);
    await /*<*/null/*>*/;
  }
  console.log('файл закрыт');
}
save(['клиенты', 'заказы']);
