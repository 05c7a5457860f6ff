let ready = false;
setTimeout(() => {
  ready = true;
  console.log('дверь открыта');
}, 0);

function knock(left) {
  if (ready) return console.log('заходим');
  if (!left) return console.log('уходим');
  console.log('тук-тук');
  process.nextTick(knock, left - 1);
}
knock(3);
