const log = console.log;

process.on('beforeExit', () => {
  log('всё спокойно');
});
process.on('exit', (n) => log('код', n));

try {
  log('читаем параметры');
  queueMicrotask(() => log('шлём отчёт'));
  log('не указан файл');
  process.exit(2);
} finally {
  log('снимаем блокировку');
}
