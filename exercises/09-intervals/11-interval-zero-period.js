const values = ['давление', 'влажность'];

function draw() {
  console.log('график обновлён');
}

const timer = setInterval(() => {
  console.log(values.shift());
  if (values.length) setImmediate(draw);
  else clearInterval(timer);
}, 0);
