Promise.resolve()
  .then(() => {
    process.nextTick(() => {
      console.log('письмо клиенту');
    });
  })
  .then(() => console.log('скидка'))
  .then(() => console.log('доставка'))
  .then(() => console.log('чек'));
