function cook(steps, defer) {
  console.log(steps.shift());
  if (steps.length) {
    defer(() => cook(steps, defer));
  }
}

cook(['суп', 'борщ', 'уха'], setImmediate);
cook(['чай', 'кофе'], setImmediate);
cook(['блины', 'торт'], queueMicrotask);
