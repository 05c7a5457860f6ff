const spinner = setTimeout(() => {
  console.log('подождите');
}, 0);

setImmediate(() => {
  clearTimeout(spinner);
  console.log('данные на экране');
});

console.log('открываем окно');
