let timer;

function type(text) {
  console.log('ввод', text);
  clearTimeout(timer);
  timer = setTimeout(() => {
    console.log('ищем', text);
  }, 400);
}

type('чай');
setTimeout(type, 200, 'чайник');
setTimeout(type, 900, 'чайка');
