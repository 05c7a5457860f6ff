Promise.resolve()
  .then(() => {
    console.log('Марс');
    return Promise.resolve();
  })
  .then(() => console.log('Венера'));

Promise.resolve()
  .then(() => console.log('Уран'))
  .then(() => console.log('Земля'))
  .then(() => console.log('Сатурн'))
  .then(() => console.log('Нептун'));
