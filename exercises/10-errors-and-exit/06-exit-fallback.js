const timers = require('timers/promises');

async function show() {
  const news = timers.setTimeout(400);
  const rate = timers.setTimeout(100)
    .then(() => { throw Error('нет сети'); });
  try {
    await /*<*/news/*>*/;
    await rate;
  } /*<*/catch/*>*/ {
    console.log('берём из кеша');
  }
}

show().then(() => console.log('готово'));
