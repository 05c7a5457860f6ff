function brew() {
  console.log('кофе');
}
function breakfast() {
  console.log('тост');
  brew();
  console.log('яичница');
}
console.log('сок');
breakfast();
console.log('блины');
