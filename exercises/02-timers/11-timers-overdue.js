const plan = (name, ms) =>
  setTimeout(() => console.log(name), ms);
function block(ms) {
  const end = Date.now() + ms;
  while (Date.now() < end) {}
}

plan('кит', 300);
plan('морж', 100);
block(400);
plan('акула', 100);
block(300);
console.log('скат');
