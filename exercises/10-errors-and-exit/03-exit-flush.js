const buffer = ['views', 'clicks'];

process.on('beforeExit', () => {
  console.log('idle');
  const item = buffer.shift();
  if (!item) return;
  setTimeout(console.log, 100, item);
});
process.on('exit', () => {
  setTimeout(console.log, 0, 'flushed');
  console.log('bye');
});
