function request(done) {
  setTimeout(() => {
    setTimeout(done, 100);
  }, 100);
}

request(() => console.log('ответ'));

setTimeout(() => {
  console.log('тайм-аут');
}, 200);
