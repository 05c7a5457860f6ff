setTimeout(() => {
  console.log('флейта');
  setTimeout(() => console.log('арфа'), 0);
}, 1);

setTimeout(() => console.log('труба'), 0);
