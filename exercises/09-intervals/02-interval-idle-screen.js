const idle = setTimeout(() => {
  console.log('sleep');
}, 500);

function touch(gesture) {
  console.log(gesture);
  idle.refresh();
}

setTimeout(touch, 300, 'tap');
setTimeout(touch, 600, 'swipe');
setTimeout(touch, 1400, 'pinch');
