const log = console.log;
const outbox = ['счёт', 'акт', 'договор'];

function send() {
  log(outbox.shift());
  if (outbox.length) process.nextTick(send);
}

setImmediate(() => log('входящий звонок'));
Promise.resolve().then(() => log('статус'));
send();
