const { port1 } = new MessageChannel();

port1.on('close', () => {
  console.log('канал закрыт');
  setImmediate(() => {
    console.log('чистим буфер');
  });
  setTimeout(() => {
    console.log('подключаемся');
  }, 0);
});
port1.close();
