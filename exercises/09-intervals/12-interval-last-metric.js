setTimeout(() => {
  console.log('metrics');
}, 0).unref();

setImmediate(() => console.log('reply'));
