function save() {
  setTimeout(() => console.log('saved'), 100);
}
function test() {
  setTimeout(() => console.log('check'), 101);
  save();
}

test();
console.log('suite');
