const say = (s) => () => console.log(s);

async function save() {
  queueMicrotask(say('текст'));
  process.nextTick(say('подпись'));
  await null;
  process.nextTick(say('дата'));
  queueMicrotask(say('название'));
}

save();
