function notify(text) {
  setTimeout(() => console.log(text), 0);
  console.log('уведомление в очереди');
}

notify('вам письмо');
console.log('рисуем страницу');
