const say = (s) => () => console.log(s);

Promise.resolve().then(say('синий'));
process.nextTick(say('красный'));
queueMicrotask(say('белый'));
process.nextTick(say('жёлтый'));
console.log('зелёный');
