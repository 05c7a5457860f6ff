const log = console.log;

process.once('beforeExit', () => {
  log('beforeExit');
  setTimeout(() => log('гасим свет'), 0);
});
process.on('exit', () => {
  log('exit');
  setTimeout(() => log('машем рукой'), 0);
});

log('дела сделаны');
