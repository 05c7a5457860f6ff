const say = (text) => console.log(text);

setTimeout(() => {
  Promise.resolve('снег').then(say);
  say('туман');
}, 0);
setTimeout(() => say('град'), 0);

queueMicrotask(() => {
  queueMicrotask(() => say('ветер'));
  say('дождь');
});
