setTimeout(() => {
  console.log('пахнет хлебом');
}, 1000);

console.log('режем сыр');
console.log('варим кофе');
