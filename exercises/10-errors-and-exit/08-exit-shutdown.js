const { port1, port2 } = new MessageChannel();
const log = console.log;

process.on('exit', () => log('прощание'));

port2.on('message', (command) => {
  log(command);
  port2.close();
});
port2.on('close', () => {
  log('отбой');
  process.nextTick(() => log('уборка'));
});

port1.postMessage('стоп');
log('отправлено');
