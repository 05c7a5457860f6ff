const run = (fn) => fn();
const plan = (fn) => setTimeout(fn, 0);

plan(() => {
  run(() => console.log('груша'));
});
run(() => {
  plan(() => console.log('слива'));
  console.log('яблоко');
});
['вишня'].forEach((s) => console.log(s));
