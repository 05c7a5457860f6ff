const send = (item, ms) =>
  setTimeout(() => console.log(item), ms);

send('диван', 500);
send('шкаф', 1000);

setTimeout(() => {
  send('стол', 200);
  const end = Date.now() + 400;
  while (Date.now() < end) {}
  send('лампа', 250);
  console.log('ковёр');
}, 100);
