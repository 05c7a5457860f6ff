const fs = require('node:fs');

try {
  fs.readFile('settings.json', (error) => {
    console.log('ответ:', error.code);
  });
  console.log('запрос отправлен');
} catch {
  console.log('исключение');
}
Promise.resolve().then(() => {
  console.log('рисуем меню');
});
