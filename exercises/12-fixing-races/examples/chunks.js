const parts = ['стены', 'крыша', 'окна'];

function build() {
  const end = Date.now() + 200;
  while (Date.now() < end) {}
  console.log(parts.shift());
  if (parts.length) setImmediate(build);
}

setImmediate(() => {
  setTimeout(() => console.log('обед'), 300);
  build();
});
