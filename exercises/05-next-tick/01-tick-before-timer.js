setTimeout(() => {
  console.log('кормим кота');
}, 0);

process.nextTick(() => {
  console.log('варим кашу');
});

console.log('поливаем цветы');
