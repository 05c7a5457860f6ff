Promise.resolve(4)
  .then((n) => {
    console.log(n * 2);
    throw new Error('empty');
  })
  .then(() => console.log('ok'))
  .catch((error) => {
    console.log(error.message);
    return 3;
  })
  .finally(() => 9)
  .then((n) => console.log(n))
  .then((n) => console.log(n));
