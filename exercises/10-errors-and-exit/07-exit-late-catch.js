const log = console.log;
const fail = (s) => Promise.reject(Error(s));
const caught = (e) => {
  log('поймано:', e.message);
};

process.on('unhandledRejection', (e) => {
  log('упущено:', e.message);
});
const net = fail('сеть');
const disk = fail('диск');
setImmediate(() => net.catch(caught));
process.nextTick(() => disk.catch(caught));
setTimeout(() => log('новая попытка'), 0);
log('работаем');
