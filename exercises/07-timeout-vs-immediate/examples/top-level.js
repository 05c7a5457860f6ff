setTimeout(() => console.log('орёл'), 0);
setImmediate(() => console.log('решка'));
