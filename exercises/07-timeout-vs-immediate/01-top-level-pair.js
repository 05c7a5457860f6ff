setTimeout(() => {
  console.log('чайник закипел');
}, 0);

setImmediate(() => {
  console.log('звонят в дверь');
});
