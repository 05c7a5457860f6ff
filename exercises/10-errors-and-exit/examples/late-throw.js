try {
  setTimeout(() => {
    console.log('печатаем чек');
    throw new Error('нет бумаги');
  }, 100);
} catch {
  console.log('ошибка поймана');
}

setTimeout(() => {
  console.log('спасибо за покупку');
}, 300);
console.log('касса открыта');
