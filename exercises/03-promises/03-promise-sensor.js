const reading = new Promise((resolve) => {
  console.log('датчик');
  setTimeout(() => {
    resolve();
    console.log('сигнал');
  }, 100);
});

reading.then(() => {
  console.log('график');
  new Promise(() => console.log('архив'));
});
