let saved = false;

function test() {
  setTimeout(() => {
    console.log(saved ? 'успех' : 'провал');
  }, 0);
  setImmediate(() => {
    saved = true;
    console.log('запись в базе');
  });
}

console.log('готовим данные');
/*<*/process.nextTick/*>*/(test);
