function walk([dir, ...rest]) {
  if (!dir) return;
  console.log('open', dir);
  walk(rest);
  console.log('close', dir);
}

setTimeout(() => walk(['tmp']), 0);
walk(['src', 'lib']);
console.log('stats');
