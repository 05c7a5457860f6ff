function remind() {
  setTimeout(() => {
    console.log('полить цветы');
  }, 0);
  console.log('купить хлеб');
}

remind();
console.log('выгулять пса');
