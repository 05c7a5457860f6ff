async function pick(items) {
  for (const item of items) {
    console.log(item);
    await null;
  }
}

setTimeout(() => console.log('айва'), 0);
pick(['слива', 'дыня', 'персик']);
pick(['тыква', 'репа']);
console.log('укроп');
