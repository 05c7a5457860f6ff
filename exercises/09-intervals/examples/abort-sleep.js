const timers = require('timers/promises');
const controller = new AbortController();
const { signal } = controller;

timers.setTimeout(1000, null, { signal })
  .then(() => console.log('дождались'))
  .catch((error) => console.log(error.code));

setTimeout(() => {
  controller.abort();
  console.log('передумали');
}, 200);
