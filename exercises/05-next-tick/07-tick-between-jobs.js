function job(name) {
  Promise.resolve().then(() => {
    console.log(name, 'в журнале');
  });
  process.nextTick(() => {
    console.log(name, 'на экране');
  });
  console.log(name, 'под контролем');
}

setTimeout(() => job('экспорт'), 100);
setTimeout(() => job('архив'), 100);
