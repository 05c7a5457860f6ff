const say = (s) => () => console.log(s);

queueMicrotask(say('сосна'));

process.nextTick(() => {
  console.log('ива');
  queueMicrotask(say('дуб'));
  process.nextTick(say('тополь'));
});

process.nextTick(say('бук'));
