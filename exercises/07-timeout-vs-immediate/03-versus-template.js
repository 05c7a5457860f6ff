const fs = require('node:fs');
const log = console.log;

fs.readFile('letter.html', (err) => {
  if (!err) return log('письмо ушло');
  setTimeout(() => log('новая попытка'), 0);
  setImmediate(() => log('запись в журнале'));
  log('нет шаблона');
});
