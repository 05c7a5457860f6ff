function price() {
  console.log('цена');
  return 80;
}
function receipt(sum) {
  console.log('чек');
  return sum;
}
console.log('касса');
receipt(price());
console.log('пакет');
