Promise.resolve()
  .then(() => console.log('чай'))
  .then(() => console.log('лимон'));

Promise.resolve()
  .then(() => console.log('кофе'))
  .then(() => console.log('сливки'));
