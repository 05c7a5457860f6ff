const log = console.log;

setTimeout(() => log('cleanup'), 900).unref();

setTimeout(() => {
  log('metrics');
  setTimeout(() => log('upload'), 400);
}, 200).unref();

setTimeout(() => log('answer'), 400);
