const files = ['фото', 'видео', 'музыка'];

function pack() {
  console.log(files.shift());
  if (files.length) setImmediate(pack);
}

setTimeout(() => {
  setTimeout(() => console.log('пинг'), 0);
  setImmediate(pack);
}, 100);
