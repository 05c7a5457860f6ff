setImmediate(() => {
  console.log('скрипка');
  process.nextTick(() => {
    console.log('аплодисменты');
  });
});

setTimeout(() => console.log('звонок'), 0);

setImmediate(() => console.log('рояль'));
