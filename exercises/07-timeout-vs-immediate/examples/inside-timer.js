setTimeout(() => {
  setTimeout(() => console.log('ветер'), 0);
  setImmediate(() => console.log('солнце'));
  console.log('радуга');
}, 100);
