const dog = setTimeout(() => {
  console.log('сервер молчит');
}, 400);

setTimeout(() => {
  console.log('ответ получен');
  /*<*/dog.unref()/*>*/;
}, 200);

setTimeout(() => {
  console.log('отчёт записан');
}, 900);
