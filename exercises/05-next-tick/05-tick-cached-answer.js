const cache = { user: 'Анна' };
const callNow = (fn) => fn();

function load(key, done) {
  /*<*/callNow/*>*/(() => done(cache[key]));
}

queueMicrotask(() => {
  console.log('рисуем экран');
});
load('user', (name) => console.log(name));
console.log('ждём данные');
