setInterval(() => {
  console.log('я на связи');
}, 400).unref();

setTimeout(() => {
  console.log('работа сделана');
}, 1000);
