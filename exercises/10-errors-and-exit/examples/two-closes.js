const net = require('node:net');
const log = console.log;

const { port1 } = new MessageChannel();
port1.on('close', () => log('port'));
port1.close();

setImmediate(() => log('immediate'));

const server = net.createServer().listen(0);
server.close(() => log('server'));
