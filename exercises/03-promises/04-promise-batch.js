const rows = [];
function write(row) {
  if (rows.push(row) > 1) return;
  queueMicrotask(() => {
    console.log('flush', rows.join('+'));
    rows.length = 0;
  });
}

setTimeout(() => write('fox'), 0);
setTimeout(() => write('elk'), 0);
write('owl');
write('bee');
