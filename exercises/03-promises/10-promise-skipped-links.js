const say = (text) => () => console.log(text);

Promise.reject(new Error('сбой'))
  .then(say('фото'))
  .catch((err) => console.log(err.message))
  .then(say('карта'));

Promise.resolve()
  .then(say('чат'))
  .catch(say('опрос'))
  .then(say('лента'));
