// app.mjs
process.nextTick(() => console.log('тик'));
Promise.resolve().then(() => {
  console.log('промис');
});
console.log('тело модуля');
