const log = console.log;

process.on('exit', (n) => log('код', n));

try {
  setTimeout(() => {
    process.nextTick(log, 'пишем журнал');
    log('списываем деньги');
    throw new Error('банк недоступен');
  }, 100);
} catch {
  log('повторяем');
}
setTimeout(log, 300, 'заказ собран');
log('корзина принята');
