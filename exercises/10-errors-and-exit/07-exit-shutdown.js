const fs = require('node:fs');
const net = require('node:net');
const log = console.log;

const file = fs.createReadStream(__filename);
file.on('open', () => {
  log('остановка');
  const { port1 } = new MessageChannel();
  port1.on('close', () => log('канал'));
  port1.close();
  setImmediate(() => log('прощание'));
  const server = net.createServer().listen(0);
  server.close(() => log('сервер'));
});
