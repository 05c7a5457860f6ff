const timers = require('timers/promises');
const uploads = [700, 200, 300, 400];

async function worker() {
  while (uploads.length) {
    const ms = uploads.shift();
    await timers.setTimeout(ms);
    console.log('sent', ms);
  }
}

Promise.all([worker(), worker()])
  .then(() => console.log('synced'));
