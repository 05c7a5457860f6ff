let timer;
function input(text) {
  console.log('key', text);
  clearTimeout(timer);
  timer = setTimeout(() => {
    console.log('find', text);
  }, 300);
}

input('sun');
setTimeout(input, 100, 'sky');
setTimeout(input, 700, 'moon');
