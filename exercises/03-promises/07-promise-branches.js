const config = Promise.resolve();

config
  .then(() => {
    console.log('тема');
    config.then(() => console.log('шрифт'));
  })
  .then(() => console.log('звук'));

config.then(() => console.log('язык'));
